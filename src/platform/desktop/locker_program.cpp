#include "platform/desktop/locker_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "platform/desktop/locker_keeper.hpp"
#include "platform/desktop/processes.hpp"

namespace samepulse::platform::desktop {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;
using std::chrono::seconds;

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
  return name_of_process(id) == name_of(program).substr(0, kLongestName) && display.may_show(id) &&
         is_users_own(id);
}

std::optional<pid_t> find_locker(const std::string& program, const Display& display) {
  for (const pid_t id : processes()) {
    if (is_locker(id, program, display)) return id;
  }
  return std::nullopt;
}

std::string describe_end(const std::string& program, int code) {
  if (code == 0 || code == kLockerWentToBackground)
    return fmt::format("'{}' must stay in the foreground until the password", program);
  if (code == kLockerFailedInScript)
    return fmt::format("the swaylock of '{}' ended without a password", program);
  if (code == kLockerLostDisplay) return fmt::format("'{}' lost its display", program);
  return code > 128 ? fmt::format("'{}' died of signal {}", program, code - 128)
                    : fmt::format("'{}' failed with exit {}", program, code);
}

}  // namespace

Command LockerProgram::command_for(const Settings& settings, const Display& display) {
  return settings.locker.empty() && display.is_sway() ? Command{"swaylock"} : settings.locker;
}

bool LockerProgram::is_running(const std::string& program, const Display& display) {
  return find_locker(program, display).has_value();
}

LockerProgram::LockerProgram(Command command, std::string session, Display display, int output,
                             Signs& signs)
    : command_(std::move(command)),
      session_(std::move(session)),
      display_(std::move(display)),
      output_(output),
      signs_(signs) {}

bool LockerProgram::step() {
  if (child_ && child_->has_ended()) {
    const int code = std::exchange(child_, std::nullopt)->exit_code();
    const bool covered = std::exchange(covers_, false);
    if (covered) signs_.push_back(code == 0 ? Sign::opened : Sign::broken);
    if (covered && code == 0) return false;
    const bool went_to_background = code == 0 || code == kLockerWentToBackground;
    if (!covered || went_to_background)
      plan_next_run(describe_end(command_.front(), code), went_to_background);
  } else if (child_ && !covers_ && Clock::now() >= began_ + kLocksWithin &&
             is_kept_locked(session_).value_or(true)) {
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
  child_.emplace(under_keeper(command_, session_), Lock{}, output_, display_.settings());
  began_ = Clock::now();
} catch (const ActionError& error) {
  plan_next_run(error.what(), false);
}

void LockerProgram::plan_next_run(const std::string& failure, bool went_to_background) {
  rival_ = find_locker(command_.front(), display_);
  patience_ = std::clamp<Clock::duration>(2 * patience_, kLocksWithin, kLongestPatience);
  wait_after_rival_ = went_to_background ? kWaitAfterBackground : seconds(0);
  run_at_ = Clock::now() + std::max(wait_after_rival_, rival_ ? kPatienceWithRival : patience_);
  failure_ =
      rival_ && !went_to_background
          ? fmt::format("another {} is running, whose lock can't be checked", name_of(command_[0]))
          : failure;
}

}  // namespace samepulse::platform::desktop
