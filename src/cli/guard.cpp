#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "cli/commands.hpp"
#include "cli/guard_driver.hpp"
#include "cli/settings/failed_start.hpp"
#include "cli/settings/policy.hpp"
#include "eval/inputs.hpp"
#include "io/input_error.hpp"
#include "io/open_recording.hpp"
#include "platform/policy_file.hpp"
#include "platform/sensors.hpp"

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

struct GuardArguments : GuardOptions {
  /// The sensor, once the settings have been read.
  std::string file;
  /// It is known to be a port or an address, even while it isn't there.
  bool is_sensor = false;
  std::optional<std::string> settings_file;
  std::optional<std::string> second_file;
  GuardTrace::Paths outputs;
  bool json = false;

  [[nodiscard]] std::string name() const { return file == "-" ? "standard input" : file; }
  [[nodiscard]] bool tied() const { return actions.session.has_value(); }
  /// A port that is unplugged at the start is waited for only by a tied guard.
  [[nodiscard]] bool names_a_port() const {
    std::error_code ignored;
    return platform::is_live_sensor(file) || (tied() && (is_sensor || file.starts_with("/dev/")) &&
                                              !std::filesystem::exists(file, ignored));
  }
  [[nodiscard]] std::vector<std::string> inputs() const {
    return {name(), file == "-" ? "/dev/stdin" : file, second_file.value_or(file),
            choice.model.value_or(file)};
  }
};

void name_the_input(GuardArguments& arguments) {
  if (!arguments.sensor)
    throw io::InputError("name a recording or a sensor, or have `samepulse setup` save one");
  arguments.file = *arguments.sensor;
}

/// The flags, over the user's settings unless they name the input, over the administrator's unless
/// they only study a recording.
GuardArguments with_settings(const GuardArguments& flags) {
  GuardArguments result = flags;
  Files own;
  if (flags.settings_file) {
    own = {*flags.settings_file};
  } else if (!flags.sensor) {
    lock_if_it_fails(flags.actions, {}, [&own] { own = {setup_file(), guard_file()}; });
  }
  Files all = own;
  all.insert(all.begin(), Policy::installed_file());
  if (!own.empty() || flags.actions.session || flags.actions.on_lock.program ||
      platform::is_live_sensor(*flags.sensor)) {
    lock_if_it_fails(flags.actions, all, [&] {
      const Policy policy = Policy::installed();
      GuardOptions base = flags.settings_file ? policy.defaults() : policy.defaults_under(own);
      if (flags.settings_file) base.take(read_settings(*flags.settings_file));
      static_cast<GuardOptions&>(result) = flags.over(base);
      policy.enforce(result, terminal::print_message);
      result.is_sensor = !flags.sensor || policy.has_floors();
      // Whoever has only mistyped a flag is there to read the message.
      if (std::ranges::none_of(all, platform::may_exist)) return;
      name_the_input(result);
      platform::Actions::check(result.actions.settings());
    });
  }
  name_the_input(result);
  return result;
}

/// A live stream's clock is known only to within its link's delay, and the pulses must be compared
/// to within 0.1 s.
void check_second(const GuardArguments& arguments) {
  arguments.second.check(arguments.second_file.has_value());
  if (!arguments.second_file) return;
  std::error_code ignored;
  for (const std::string& file : {arguments.file, *arguments.second_file}) {
    const bool port = platform::is_live_sensor(file);
    if (!port && file != "-" && !std::filesystem::is_fifo(file, ignored)) continue;
    throw io::InputError(fmt::format(
        "--second takes two recordings, and {} is {}: for live wearables, use samepulse serve",
        file == "-" ? "standard input" : file,
        platform::is_serial_port(file) ? "a serial port" : "a live stream"));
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
Trouble follow_port(const GuardArguments& arguments, GuardActions& actions, GuardDriver& driver) {
  platform::SerialOptions serial = arguments.serial;
  if (arguments.tied()) serial.longest_silence_s = kReopenAfterSilenceS;
  const auto has_worked = std::make_shared<std::atomic<bool>>(false);
  const auto open = [file = arguments.file, read = arguments.read, serial, has_worked] {
    auto source = platform::open_sensor(file, read, serial);
    *has_worked = true;
    return source;
  };
  // Bluetooth has limits of its own, and tells more of a cause.
  const double first_frame_within_s =
      arguments.tied() || platform::is_bluetooth_address(arguments.file)
          ? HUGE_VAL
          : kPortFrameWithinS + arguments.read.longest_pause_s;
  std::string last_complaint;
  do {
    try {
      const LiveEnd end = driver.follow_live(open, first_frame_within_s);
      if (end == LiveEnd::stopped) break;
      if (end == LiveEnd::no_data && !arguments.tied()) return kNoSamples;
      driver.disconnect(Reason::unplugged);
    } catch (const io::InputError& error) {
      if (!arguments.tied()) throw;
      driver.disconnect(Reason::unplugged);
      actions.advise(error.what());
      if (has_worked->exchange(false)) last_complaint.clear();
      if (std::exchange(last_complaint, error.what()) != error.what())
        terminal::print_message("samepulse: " + last_complaint + "; waiting for the sensor");
    }
    if (!arguments.tied()) break;
    std::this_thread::sleep_for(kReopenEvery);
  } while (driver.tick());
  return std::nullopt;
}

Trouble follow_input(const GuardArguments& arguments, GuardActions& actions, GuardDriver& driver) {
  // A named pipe can stall, so where a lock matters it needs the wall clock too.
  std::error_code ignored;
  const bool pipe = arguments.file == "-" ||
                    (actions.settings().any() && std::filesystem::is_fifo(arguments.file, ignored));
  const bool port = !pipe && arguments.names_a_port();
  const auto stored =
      pipe || port
          ? nullptr
          : eval::open_input(arguments.file, arguments.read,
                             {.method = arguments.camera, .note = terminal::print_message});
  if (const auto& second = arguments.second_file)
    driver.add_second(eval::file_input(arguments.file), eval::file_input(*second));
  terminal::print_message(describe_actions(actions.settings(), actions.session()));
  if (!stored)
    return port ? follow_port(arguments, actions, driver) : follow_pipe(arguments, driver);
  driver.follow_recording(*stored);
  return stored->trouble(-HUGE_VAL, HUGE_VAL);
}

terminal::Exit drive(const GuardArguments& arguments, GuardActions& actions,
                     std::optional<GuardTrace>& trace) {
  if (arguments.outputs.any()) trace.emplace(arguments.outputs, arguments.inputs());
  GuardDriver driver(arguments, {arguments.json, trace ? &*trace : nullptr}, actions);
  Trouble trouble;
  try {
    trouble = follow_input(arguments, actions, driver);
  } catch (const std::exception&) {
    // Whoever reads the events must not be left with a trusted one.
    driver.lock(Reason::failed);
    throw;
  }
  if (actions.settings().any()) driver.lock(Reason::stream_ended);
  return driver.finish(arguments.name(), trouble);
}

/// Every way out locks, errors too. `trace` outlasts that, so that it can't hold a lock up.
terminal::Exit guard_until_end(const GuardArguments& arguments, const platform::Settings& settings,
                               std::optional<GuardTrace>& trace) {
  GuardActions actions(settings, arguments.outputs.any());
  try {
    return drive(arguments, actions, trace);
  } catch (const std::exception& error) {
    actions.explain_end(error.what());
    throw;
  }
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

}  // namespace

void add_guard(terminal::Command program) {
  const auto arguments = std::make_shared<GuardArguments>();
  auto command =
      program.subcommand("guard", "Enrol a wearer, follow them, and lock when they change");
  command.text("FILE", arguments->sensor,
               "A recording, a serial port, a Bluetooth address, or - for a live stream on "
               "standard input. Default: the sensor of your settings");
  command.text("--config", arguments->settings_file,
               "A TOML file of settings. With no FILE: ~/.config/samepulse/guard.toml");
  add_action_flags(command, arguments->actions);
  add_serial_flags(command, arguments->serial);
  command.text("--second", arguments->second_file,
               "A recording of another device of the same wearer");
  add_guard_flags(command, *arguments);
  command.text("--trace", arguments->outputs.trace,
               "Write what each witness says, second by second, to this CSV file");
  command.text("--plot", arguments->outputs.plot,
               "Plot the state and the witnesses in this SVG file");
  command.flag("--json", arguments->json, "Print a JSON object for each change of state");
  command.runs([arguments, command] {
    arguments->note_given(command);
    return run_guard(with_settings(*arguments));
  });
}

}  // namespace samepulse::cli
