#include "cli/guard_control.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <thread>

#include "cli/commands.hpp"
#include "cli/settings/failed_start.hpp"
#include "platform/command.hpp"
#include "platform/desktop/lock_now.hpp"
#include "platform/desktop/notifier.hpp"
#include "platform/desktop/processes.hpp"
#include "platform/desktop/status_file.hpp"
#include "platform/desktop/user_manager.hpp"
#include "platform/policy_file.hpp"

namespace samepulse::cli {
namespace {

namespace desktop = platform::desktop;
using desktop::StatusFile;

/// A unit waits 30 s before it starts again, and a guard may take as long to end.
constexpr std::chrono::seconds kPatience(40);

bool comes_true(const std::function<bool()>& condition) {
  for (const auto deadline = std::chrono::steady_clock::now() + kPatience; !condition();) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

/// The unit that last ran a tied guard or service. It is known for as long as the user's systemd
/// lives, and so for as long as that would keep the unit stopped.
std::string last_unit() try {
  return StatusFile::read().value_or(desktop::Status{}).unit;
} catch (const std::exception&) {
  return {};
}

/// A user's systemd may outlast a logout, and then starts nothing at the next login.
void start_enabled_units() {
  for (const std::string& unit : std::set<std::string>{desktop::kGuardUnit, last_unit()}) {
    if (unit.empty() || !desktop::is_enabled(unit)) continue;
    require_seat();
    desktop::start_unit(unit);
  }
}

void start_guard_and_end(int signal) {
  if (::_Fork() == 0) {
    ::setsid();
    ::execl("/proc/self/exe", "samepulse", "start", nullptr);
  }
  ::_exit(128 + signal);
}

/// A desktop runs it as it starts, where nobody reads what it prints.
terminal::Exit run_start(bool if_enabled) try {
  if_enabled ? start_enabled_units() : start_guard();
  if (!if_enabled) terminal::print_message("The guard is running.");
  return terminal::Exit::ok;
} catch (const std::exception& error) {
  desktop::Notifier([] {}).show(desktop::Notice{"The guard was not started", error.what(), true});
  throw;
}

terminal::Exit run_stop() {
  terminal::print_message(stop_guard(Policy::installed())
                              ? "The guard is off until your next login, or `samepulse start`."
                              : "No guard was running.");
  return terminal::Exit::ok;
}

/// The guard's unit runs it after each end, so settings that are wrong must not stop it.
terminal::Exit run_lock() {
  ActionFlags tie;
  tie.session = "";
  GuardOptions options;
  options.actions = salvage_actions(tie, {Policy::installed_file(), setup_file(), guard_file()});
  try {
    Policy::installed().enforce(options, [](const std::string&) {});
  } catch (const io::InputError& error) {
    terminal::print_message(std::string("samepulse: ") + error.what());
  }
  desktop::lock_unless_locked(options.actions.settings());
  return terminal::Exit::ok;
}

}  // namespace

std::filesystem::path own_program() {
  auto own = std::filesystem::read_symlink("/proc/self/exe");
  if (!platform::is_program("samepulse")) return own;
  const auto named = std::filesystem::absolute(platform::find_program("samepulse"));
  return std::filesystem::equivalent(named, own) ? named : own;
}

void require_seat() {
  if (!desktop::is_in_seatless_desktop()) return;
  throw io::InputError(
      "this desktop has no seat, as under VNC or RDP, and only one at the desk can be set up. To "
      "guard this one, run `samepulse guard SENSOR --lock-session ID`, with its id from `loginctl "
      "list-sessions`");
}

void start_guard() {
  using platform::may_exist;
  require_seat();
  const bool has_settings = may_exist(setup_file()) || may_exist(guard_file());
  // A tied service has settings of its own.
  const std::string last = last_unit();
  const std::string unit = has_settings || last.empty() ? desktop::kGuardUnit : last;
  if (!has_settings && unit == desktop::kGuardUnit && !may_exist(platform::kPolicyFile))
    throw io::InputError("no guard is set up: run `samepulse setup`");
  std::optional<platform::Child> child;
  if (!desktop::start_unit(unit) && !StatusFile::keeper()) {
    const io::Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    child.emplace(std::vector<std::string>{own_program(), "guard", "--lock-session"},
                  platform::Lock{}, nowhere);
  }
  comes_true([&] { return StatusFile::keeper() || (child && child->has_ended()); });
  if (!StatusFile::keeper()) {
    throw platform::ActionError(
        "the guard didn't start: run `samepulse guard --lock-session` to see why");
  }
}

void start_guard_if_interrupted() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE})
    std::signal(number, start_guard_and_end);
}

void require_leave_to_stop(const Policy& policy) {
  if (!policy.allows_stop())
    throw io::InputError(policy.file().string() + " lets only an administrator stop the guard");
}

bool stop_guard(const Policy& policy) {
  require_leave_to_stop(policy);
  const auto guard = StatusFile::keeper();
  const std::string unit = last_unit();
  // Also between two starts of one that keeps failing. A service that runs untied is left alone.
  const bool is_units = !unit.empty() && (guard || desktop::is_restarting(unit));
  desktop::stop_unit(desktop::kGuardUnit);
  const bool is_stopped = is_units && desktop::stop_unit(unit);
  // Its number is 0 from within another namespace of processes.
  if (!guard || *guard <= 0) return is_stopped;
  if (!is_stopped) ::kill(*guard, SIGTERM);
  // It holds the sensor until its very end.
  if (!comes_true([&] { return StatusFile::keeper() != guard && !desktop::is_users_own(*guard); }))
    throw platform::ActionError("the guard, process " + std::to_string(*guard) + ", didn't end");
  return true;
}

void add_guard_control(terminal::Command program) {
  const auto if_enabled = std::make_shared<bool>(false);
  auto start = program.subcommand("start", "Start the guard that setup saved, in the background");
  start.flag("--if-enabled", *if_enabled,
             "Only if its unit is enabled. A desktop runs this at login");
  start.runs([if_enabled] { return run_start(*if_enabled); });
  program.subcommand("stop", "Stop the desktop's guard. The screen locks once more").runs(run_stop);
  program.subcommand("lock", "Lock your desktop now, as its guard does").runs(run_lock);
}

}  // namespace samepulse::cli
