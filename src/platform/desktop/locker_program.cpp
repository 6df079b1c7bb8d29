#include "platform/desktop/locker_program.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "io/output_file.hpp"
#include "io/user_folder.hpp"
#include "platform/desktop/status_file.hpp"

namespace samepulse::platform::desktop {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;
using std::chrono::seconds;

/// No locker tells when it has locked, but one that can't do so ends sooner than this.
constexpr seconds kLocksWithin(1);
constexpr seconds kLongestPatience(8);
constexpr seconds kPatienceWithRival(60);
/// Each lock by such a locker would follow its password at once, and shut its user out.
constexpr seconds kWaitAfterBackground(30);
/// Linux keeps so many characters of a process's name.
constexpr std::size_t kLongestName = 15;

std::string name_of(const std::string& program) {
  return fs::path(program).filename();
}

bool is_locker(pid_t id, const std::string& program, const Display& display) {
  const fs::path folder = fmt::format("/proc/{}", id);
  std::string name;
  std::getline(std::ifstream(folder / "comm"), name);
  if (name != name_of(program).substr(0, kLongestName)) return false;
  const auto settings = environment_of(id);
  const char* const runtime = std::getenv("XDG_RUNTIME_DIR");
  const char* const screen = display["WAYLAND_DISPLAY"].empty() ? "DISPLAY" : "WAYLAND_DISPLAY";
  return settings.contains(fmt::format("{}={}", screen, display[screen])) &&
         (runtime == nullptr || settings.contains(fmt::format("XDG_RUNTIME_DIR={}", runtime)));
}

std::optional<pid_t> find_locker(const std::string& program, const Display& display) {
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
    const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (id > 0 && is_locker(id, program, display)) return id;
  }
  return std::nullopt;
}

/// swaylock takes any start of an option's name. A grace is a fork's, and opens with no password.
bool hides_its_end(std::string_view option) {
  return (option.size() > 1 && std::string_view("daemonize").starts_with(option)) ||
         option.starts_with("grace");
}

/// A copy of the user's settings without those, or else no settings.
std::string swaylock_settings() try {
  const char* const home = std::getenv("HOME");
  std::ifstream file;
  for (const fs::path& folder :
       {fs::path(home != nullptr ? home : "/") / ".swaylock",
        io::user_folder("XDG_CONFIG_HOME", ".config").parent_path() / "swaylock",
        fs::path("/etc/swaylock")}) {
    if (!file.is_open()) file.open(folder / "config");
  }
  std::string kept;
  for (std::string line; std::getline(file, line);) {
    if (!hides_its_end(line)) kept += line + "\n";
  }
  const fs::path copy = runtime_folder() / "swaylock.conf";
  io::write_private_file(copy, kept);
  return copy;
} catch (const std::exception&) {
  return "/dev/null";
}

Command in_foreground(Command command) {
  const std::string name = name_of(command.front());
  if (name == "i3lock") command.emplace_back("--nofork");
  if (name != "swaylock") return command;
  std::erase_if(command, [](const std::string& word) {
    return word == "-f" || (word.starts_with("--") && hides_its_end(word.substr(2)));
  });
  command.insert(command.begin() + 1, {"--config", swaylock_settings()});
  return command;
}

/// In a unit that can gain no privileges, a locker would refuse every password. As a oneshot, its
/// death by SIGTERM counts as a failure.
Command outside_sandbox(Command command) {
  if (std::getenv("INVOCATION_ID") != nullptr && ::prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1) {
    command.insert(command.begin(), {"systemd-run", "--user", "--quiet", "--wait", "--collect",
                                     "--service-type=oneshot", "--"});
  }
  return command;
}

}  // namespace

Command LockerProgram::command_for(const Settings& settings, const Display& display) {
  return settings.locker.empty() && display.is_sway() ? Command{"swaylock"} : settings.locker;
}

bool LockerProgram::is_running(const std::string& program, const Display& display) {
  return find_locker(program, display).has_value();
}

LockerProgram::LockerProgram(Command command, Display display, int output, Signs& signs)
    : command_(std::move(command)), display_(std::move(display)), output_(output), signs_(signs) {}

bool LockerProgram::step() {
  if (child_ && child_->has_ended()) {
    failure_ = std::exchange(child_, std::nullopt)->failure();
    if (!std::exchange(covers_, false)) {
      plan_next_run(!failure_);
    } else {
      signs_.push_back(failure_ ? Sign::broken : Sign::opened);
      if (!std::exchange(failure_, std::nullopt)) return false;
    }
  } else if (child_ && !covers_ && Clock::now() >= began_ + kLocksWithin) {
    covers_ = true;
    failure_.reset();
    patience_ = {};
    signs_.push_back(Sign::covered);
  }
  if (rival_ && !is_locker(*rival_, command_.front(), display_)) {
    rival_.reset();
    run_at_ = Clock::now() + wait_after_rival_;
  }
  if (!child_ && Clock::now() >= run_at_) run();
  return true;
}

void LockerProgram::run() try {
  rival_.reset();
  child_.emplace(outside_sandbox(in_foreground(command_)), Lock{}, output_, display_.settings());
  began_ = Clock::now();
} catch (const ActionError& error) {
  failure_ = error.what();
  plan_next_run(false);
}

void LockerProgram::plan_next_run(bool went_to_background) {
  rival_ = find_locker(command_.front(), display_);
  patience_ = std::clamp<Clock::duration>(2 * patience_, kLocksWithin, kLongestPatience);
  wait_after_rival_ = went_to_background ? kWaitAfterBackground : seconds(0);
  run_at_ = Clock::now() + std::max(wait_after_rival_, rival_ ? kPatienceWithRival : patience_);
  if (went_to_background) {
    failure_ = fmt::format("'{}' ended at once: it must stay in the foreground until the password",
                           command_.front());
  } else if (rival_) {
    failure_ = fmt::format("another {} is running, and ours will follow it", name_of(command_[0]));
  }
}

}  // namespace samepulse::platform::desktop
