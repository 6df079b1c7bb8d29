#include <fmt/core.h>
#include <unistd.h>

#include <thread>
#include <utility>

#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/guard_driver.hpp"
#include "core/guard/methods.hpp"
#include "eval/inputs.hpp"
#include "io/input_error.hpp"
#include "io/open_recording.hpp"
#include "io/request.hpp"

namespace samepulse::cli {
namespace {

using session::Reason;
using LiveEnd = GuardDriver::LiveEnd;

constexpr double kFirstFrameWithinS = kLongestBatchS + 2;
/// A port's first batch only shows its layout.
constexpr double kPortFrameWithinS = 2 * kLongestBatchS + 5;
/// A tied guard opens a silent port anew, after the silence has locked.
constexpr double kReopenAfterSilenceS = kLongestBatchS + 4;
constexpr auto kReopenEvery = std::chrono::milliseconds(500);
constexpr const char* kNoSamples = "no samples came";

/// Each setting of the first recording holds for the second, unless it has its own.
struct SecondArguments {
  std::optional<std::string> file;
  std::optional<double> offset_s;
  std::optional<double> rate_hz;
  std::optional<std::string> channel;
  std::optional<Polarity> polarity;
  std::optional<io::TimeUnit> time_unit;

  [[nodiscard]] io::ReadOptions read(io::ReadOptions options) const {
    options.setting_prefix = "--second-";
    if (rate_hz) options.rate_hz = rate_hz;
    if (channel) options.channel = channel;
    if (polarity) options.polarity = *polarity;
    if (time_unit) options.time_unit = time_unit;
    return options;
  }
};

struct GuardArguments {
  std::string file;
  io::ReadOptions read;
  platform::SerialOptions serial;
  video::VideoOptions video{.note = terminal::print_message};
  MethodChoice choice;
  guard::PaperSettings paper;
  std::optional<match::Security> security;
  SecondArguments second;
  GuardTrace::Paths outputs;
  ActionFlags actions;
  bool keep_going = false;
  bool json = false;

  [[nodiscard]] std::string name() const { return file == "-" ? "standard input" : file; }
  [[nodiscard]] bool tied() const { return actions.session.has_value(); }
  /// A port that is unplugged at the start is waited for only by a tied guard.
  [[nodiscard]] bool names_a_port() const {
    std::error_code ignored;
    return platform::is_serial_port(file) ||
           (tied() && file.starts_with("/dev/") && !std::filesystem::exists(file, ignored));
  }
  [[nodiscard]] std::vector<std::string> inputs() const {
    return {name(), file == "-" ? "/dev/stdin" : file, second.file.value_or(file),
            choice.model.value_or(file)};
  }
};

/// A live stream's clock is known only to within its link's delay, and the pulses must be compared
/// to within 0.1 s.
void check_second(const GuardArguments& arguments) {
  const SecondArguments& second = arguments.second;
  if (!second.file) {
    if (second.offset_s || second.rate_hz || second.channel || second.polarity || second.time_unit)
      throw io::InputError("--offset, --second-polarity and the like need --second");
    return;
  }
  std::error_code ignored;
  for (const std::string& file : {arguments.file, *second.file}) {
    const bool port = platform::is_serial_port(file);
    if (!port && file != "-" && !std::filesystem::is_fifo(file, ignored)) continue;
    throw io::InputError(fmt::format(
        "--second takes two recordings, and {} is {}: for live wearables, use samepulse serve",
        file == "-" ? "standard input" : file, port ? "a serial port" : "a live stream"));
  }
  if (std::filesystem::equivalent(arguments.file, *second.file, ignored) &&
      second.read(arguments.read).channel == arguments.read.channel) {
    throw io::InputError(
        "--second names the first recording again: for two devices in one file, give --channel and "
        "--second-channel");
  }
}

/// Why there were no frames, where that is known.
using Trouble = std::optional<std::string>;

Trouble follow_pipe(const GuardArguments& arguments, GuardDriver& driver) {
  const auto open = [file = arguments.file, name = arguments.name(), read = arguments.read] {
    return file == "-" ? io::open_live_text(STDIN_FILENO, name, read)
                       : io::open_live_text(file, read);
  };
  const LiveEnd end = driver.follow_live(open, arguments.tied() ? HUGE_VAL : kFirstFrameWithinS);
  if (end == LiveEnd::stream_closed) driver.disconnect(Reason::stream_ended);
  return end == LiveEnd::no_data ? Trouble(kNoSamples) : std::nullopt;
}

/// A tied guard outlasts its sensor, since the next unlock must be guarded too.
Trouble follow_port(const GuardArguments& arguments, GuardDriver& driver) {
  platform::SerialOptions serial = arguments.serial;
  if (arguments.tied()) serial.longest_silence_s = kReopenAfterSilenceS;
  const auto open = [file = arguments.file, read = arguments.read, serial] {
    return platform::open_serial_port(file, read, serial);
  };
  const double first_frame_within_s =
      arguments.tied() ? HUGE_VAL : kPortFrameWithinS + arguments.read.longest_pause_s;
  std::string last_complaint;
  do {
    try {
      const LiveEnd end = driver.follow_live(open, first_frame_within_s);
      if (end == LiveEnd::stopped) break;
      if (end == LiveEnd::no_data && !arguments.tied()) return kNoSamples;
      driver.disconnect(Reason::unplugged);
      last_complaint.clear();
    } catch (const io::InputError& error) {
      if (!arguments.tied()) throw;
      driver.disconnect(Reason::unplugged);
      if (std::exchange(last_complaint, error.what()) != error.what())
        terminal::print_message("samepulse: " + last_complaint + "; waiting for the sensor");
    }
    if (!arguments.tied()) break;
    std::this_thread::sleep_for(kReopenEvery);
  } while (driver.tick());
  return std::nullopt;
}

void open_second(const GuardArguments& arguments, GuardDriver& driver) {
  const SecondArguments& second = arguments.second;
  const auto first = eval::open_input(arguments.file, arguments.read, {arguments.video.method});
  auto source = eval::open_input(*second.file, second.read(arguments.read), arguments.video);
  const double shift_s =
      eval::clock_shift_s(first->info(), source->info()) + second.offset_s.value_or(0);
  driver.add_second({*second.file, std::move(source), shift_s}, *first);
}

Trouble follow_input(const GuardArguments& arguments, const GuardActions& actions,
                     GuardDriver& driver) {
  // A named pipe can stall, so where a lock matters it needs the wall clock too.
  std::error_code ignored;
  const bool pipe = arguments.file == "-" ||
                    (actions.settings().any() && std::filesystem::is_fifo(arguments.file, ignored));
  const bool port = !pipe && arguments.names_a_port();
  const auto stored =
      pipe || port ? nullptr : eval::open_input(arguments.file, arguments.read, arguments.video);
  if (arguments.second.file) open_second(arguments, driver);
  terminal::print_message(describe_actions(actions.settings(), actions.session()));
  if (!stored) return port ? follow_port(arguments, driver) : follow_pipe(arguments, driver);
  driver.follow_recording(*stored);
  return stored->trouble(-HUGE_VAL, HUGE_VAL);
}

/// Every way out locks, errors too. `trace` outlasts that, so that it can't hold a lock up.
terminal::Exit guard_until_end(const GuardArguments& arguments, const platform::Settings& settings,
                               std::optional<GuardTrace>& trace) {
  GuardActions actions(settings, arguments.outputs.any());
  if (arguments.outputs.any()) trace.emplace(arguments.outputs, arguments.inputs());
  const auto models = arguments.choice.load(models::Job::guard);
  require_paper_for(arguments.paper, models.method() == models::Method::paper);
  const match::Security security = security_for(arguments.security, models.method());
  const auto make_recogniser = [&] {
    return guard::make_recogniser(models.only(), arguments.paper, security);
  };
  GuardDriver driver({{make_recogniser, security, arguments.keep_going},
                      arguments.json,
                      trace ? &*trace : nullptr},
                     actions);
  Trouble trouble;
  try {
    trouble = follow_input(arguments, actions, driver);
  } catch (const std::exception&) {
    // Whoever reads the events must not be left with a trusted one.
    driver.lock(Reason::failed);
    throw;
  }
  if (settings.any()) driver.lock(Reason::stream_ended);
  return driver.finish(arguments.name(), trouble);
}

terminal::Exit run_guard(const GuardArguments& arguments) {
  platform::Settings settings = arguments.actions.settings();
  settings.device = arguments.name();
  if (arguments.keep_going && settings.any()) {
    throw io::InputError(
        "--keep-going can't go with --lock-session or --on-lock: it would enrol whoever caused the "
        "lock");
  }
  check_second(arguments);
  std::optional<GuardTrace> trace;
  terminal::Exit exit = terminal::Exit::bad_input;
  try {
    exit = guard_until_end(arguments, settings, trace);
  } catch (const std::exception&) {
    if (trace) trace->finish();
    throw;
  }
  const bool written = !trace || trace->finish();
  if (!settings.any()) GuardActions::obey_signal();
  return written || exit == terminal::Exit::refused ? exit : terminal::Exit::bad_input;
}

void add_second_flags(terminal::Command command, SecondArguments& second) {
  command.text("--second", second.file, "A recording of another device of the same wearer");
  command.number("--offset", second.offset_s, {-1e11, 1e11},
                 "Seconds to add to the second's times");
  command.number("--second-rate", second.rate_hz, {io::kMinRateHz, io::kMaxRateHz},
                 "In place of --rate, for the second");
  command.text("--second-channel", second.channel, "In place of --channel, for the second");
  command.choice("--second-polarity", second.polarity, io::polarity_words(),
                 "In place of --polarity, for the second");
  command.choice("--second-time-unit", second.time_unit, io::time_unit_words(),
                 "In place of --time-unit, for the second");
}

}  // namespace

void add_guard(terminal::Command program) {
  const auto arguments = std::make_shared<GuardArguments>();
  auto command =
      program.subcommand("guard", "Enrol a wearer, follow them, and lock when they change");
  command.required("FILE", arguments->file,
                   "A recording, a serial port, or - for a live stream on standard input");
  command.flag("--keep-going", arguments->keep_going, "Enrol again after each lock");
  add_action_flags(command, arguments->actions);
  add_method_flags(command, arguments->choice);
  command.choice("--security", arguments->security, security_words(),
                 "How readily it locks, for strangers and the wearer alike. Default: standard");
  add_read_flags(command, arguments->read);
  add_pulse_only_flag(command, arguments->read);
  add_pauses_flag(command, arguments->read);
  add_second_flags(command, arguments->second);
  add_serial_flags(command, arguments->serial);
  add_camera_flag(command, "--camera", arguments->video.method);
  add_paper_flags(command, arguments->paper);
  command.text("--trace", arguments->outputs.trace,
               "Write what each witness says, second by second, to this CSV file");
  command.text("--plot", arguments->outputs.plot,
               "Plot the state and the witnesses in this SVG file");
  command.flag("--json", arguments->json, "Print a JSON object for each change of state");
  command.runs([arguments] { return run_guard(*arguments); });
}

}  // namespace samepulse::cli
