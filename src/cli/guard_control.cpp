#include "cli/guard_control.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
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

void start_guard_and_end(int signal) {
  if (::_Fork() == 0) {
    ::setsid();
    ::execl("/proc/self/exe", "samepulse", "start", nullptr);
  }
  ::_exit(128 + signal);
}

/// A desktop runs it as it starts, where nobody reads what it prints.
terminal::Exit run_start() try {
  start_guard();
  terminal::print_message("The guard is running.");
  return terminal::Exit::ok;
} catch (const std::exception& error) {
  desktop::Notifier([] {}).show(desktop::Notice{"The guard is off", error.what(), true});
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

void start_guard() {
  using platform::may_exist;
  if (!may_exist(setup_file()) && !may_exist(guard_file()) && !may_exist(platform::kPolicyFile))
    throw io::InputError("no guard is set up: run `samepulse setup`");
  std::optional<platform::Child> child;
  if (!desktop::start_guard_unit() && !StatusFile::keeper()) {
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
  // Also between two starts of a guard that keeps failing.
  desktop::stop_guard_unit();
  // Its number is 0 from within another namespace of processes.
  if (!guard || *guard <= 0) return false;
  if (!desktop::stop_unit_of(*guard)) ::kill(*guard, SIGTERM);
  // It holds the sensor until its very end.
  if (!comes_true([&] { return StatusFile::keeper() != guard && !desktop::is_users_own(*guard); }))
    throw platform::ActionError("the guard, process " + std::to_string(*guard) + ", didn't end");
  return true;
}

void add_guard_control(terminal::Command program) {
  program.subcommand("start", "Start the guard that setup saved, in the background")
      .runs(run_start);
  program.subcommand("stop", "Stop the desktop's guard. The screen locks once more").runs(run_stop);
  program.subcommand("lock", "Lock your desktop now, as its guard does").runs(run_lock);
}

}  // namespace samepulse::cli
