#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/guard_driver.hpp"
#include "cli/live_input.hpp"
#include "core/guard/methods.hpp"
#include "eval/inputs.hpp"
#include "io/input_error.hpp"
#include "io/open_recording.hpp"

namespace samepulse::cli {
namespace {

using session::Reason;

constexpr double kFirstFrameWithinS = 9.5;
/// A port has 10 s to show its layout.
constexpr double kPortFrameWithinS = 12;
/// A tied guard opens a silent port anew, after the silence has locked.
constexpr double kReopenAfterSilenceS = 12;
constexpr auto kReopenEvery = std::chrono::milliseconds(500);
constexpr const char* kNoSamples = "no samples came";

struct GuardArguments {
  std::string file;
  io::ReadOptions read;
  platform::SerialOptions serial;
  video::VideoOptions video{.note = terminal::print_message};
  MethodChoice choice;
  guard::PaperSettings paper;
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
};

/// Why there were no frames, where that is known.
using Trouble = std::optional<std::string>;

LiveEnd follow(OpenSource open, double first_frame_within_s, GuardDriver& driver) {
  return follow_live(
      std::move(open), first_frame_within_s,
      {[&](const io::SourceInfo& info) { driver.connect(info); },
       [&](const Frame& frame) { return driver.push(frame); },
       [&](double now_s) { return driver.advance(now_s); }, [&] { return driver.tick(); }});
}

Trouble follow_pipe(const GuardArguments& arguments, GuardDriver& driver) {
  const auto open = [file = arguments.file, name = arguments.name(), read = arguments.read] {
    return file == "-" ? io::open_live_text(STDIN_FILENO, name, read)
                       : io::open_live_text(file, read);
  };
  const LiveEnd end = follow(open, arguments.tied() ? HUGE_VAL : kFirstFrameWithinS, driver);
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
  std::string last_complaint;
  do {
    try {
      const LiveEnd end = follow(open, arguments.tied() ? HUGE_VAL : kPortFrameWithinS, driver);
      if (end == LiveEnd::stopped_by_handler) break;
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

Trouble follow_file(io::Source& source, bool has_actions, GuardDriver& driver) {
  driver.connect(source.info());
  const auto goes_on = [&](const Frame& frame) {
    return (!has_actions || driver.tick()) && driver.push(frame);
  };
  auto run = source.next_run();
  while (!run.empty() && std::ranges::all_of(run, goes_on)) run = source.next_run();
  return source.trouble(-HUGE_VAL, HUGE_VAL);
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
  terminal::print_message(describe_actions(actions.settings(), actions.session()));
  if (stored) return follow_file(*stored, actions.settings().any(), driver);
  return port ? follow_port(arguments, driver) : follow_pipe(arguments, driver);
}

terminal::Exit run_guard(const GuardArguments& arguments) {
  platform::Settings settings = arguments.actions.settings();
  settings.device = arguments.name();
  if (arguments.keep_going && settings.any()) {
    throw io::InputError(
        "--keep-going can't go with --lock-session or --on-lock: it would enrol whoever caused the "
        "lock");
  }
  // From here on every way out locks, errors too.
  GuardActions actions(settings);
  const auto models = arguments.choice.load(models::Job::guard);
  require_paper_for(arguments.paper, models.method() == models::Method::paper);
  const nn::Model& model = models.only();
  GuardDriver driver({[&] { return guard::make_recogniser(model, arguments.paper); },
                      arguments.keep_going, arguments.json},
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
  add_read_flags(command, arguments->read);
  add_serial_flags(command, arguments->serial);
  add_camera_flag(command, "--camera", arguments->video.method);
  add_paper_flags(command, arguments->paper);
  command.flag("--json", arguments->json, "Print a JSON object for each change of state");
  command.runs([arguments] { return run_guard(*arguments); });
}

}  // namespace samepulse::cli
