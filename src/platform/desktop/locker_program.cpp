#include "platform/desktop/locker_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/desktop/locker_arguments.hpp"
#include "platform/desktop/locker_keeper.hpp"
#include "platform/desktop/processes.hpp"

namespace samepulse::platform::desktop {
namespace {

using Command = std::vector<std::string>;
using std::chrono::seconds;

constexpr seconds kLongestPatience(8);
constexpr seconds kPatienceWithRival(60);
/// A locker that hides its passwords would follow each with a lock, and shut its user out. So it
/// rests for this long, in which the guard can be stopped.
constexpr seconds kRest(30);
/// A script that runs no known locker may lock by means that we can't see. A crash earns no rest,
/// since a stranger may be able to cause it.
constexpr int kUnseenRunsBeforeRest = 3;

bool is_locker(pid_t id, const Display& display) {
  return is_known_locker(name_of_process(id)) && display.may_show(id) && is_users_own(id);
}

std::optional<pid_t> find_locker(const Display& display) {
  for (const pid_t id : processes()) {
    if (is_locker(id, display)) return id;
  }
  return std::nullopt;
}

std::string describe_end(const std::string& program, int code) {
  if (code == 0 || code == kLockerWentToBackground)
    return fmt::format("'{}' must stay in the foreground until the password", program);
  if (code == kScriptRanNoLocker) {
    return fmt::format("'{}' ran none of these by its bare name, in the foreground: {}", program,
                       fmt::join(kKnownLockers, ", "));
  }
  if (code == kLockerLostDisplay) return fmt::format("'{}' lost its display", program);
  return code > 128 ? fmt::format("'{}' died of signal {}", program, code - 128)
                    : fmt::format("'{}' failed with exit {}", program, code);
}

}  // namespace

Command LockerProgram::command_for(const Settings& settings, const Display& display) {
  return settings.locker.empty() && display.is_sway() ? Command{"swaylock"} : settings.locker;
}

bool LockerProgram::is_running(const Display& display) {
  return find_locker(display).has_value();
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
    had_covered_ = std::exchange(covers_, false);
    if (had_covered_) signs_.push_back(code == 0 ? Sign::opened : Sign::broken);
    if (had_covered_ && code == 0) return false;
    note_failure(code);
  } else if (child_ && !covers_ && Clock::now() >= began_ + kLocksWithin &&
             is_kept_locked(session_).value_or(true)) {
    covers_ = true;
    failure_.reset();
    patience_ = {};
    signs_.push_back(Sign::covered);
  }
  if (rival_ && !is_locker(*rival_, display_)) {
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
  had_covered_ = false;
  plan_next_run(error.what(), false);
}

void LockerProgram::note_failure(int code) {
  unseen_runs_ = code == kScriptRanNoLocker ? unseen_runs_ + 1 : 0;
  const bool rests =
      code == 0 || code == kLockerWentToBackground || unseen_runs_ >= kUnseenRunsBeforeRest;
  if (rests || !had_covered_) plan_next_run(describe_end(command_.front(), code), rests);
}

void LockerProgram::plan_next_run(const std::string& failure, bool rests) {
  rival_ = find_locker(display_);
  patience_ = std::clamp<Clock::duration>(2 * patience_, kLocksWithin, kLongestPatience);
  wait_after_rival_ = rests ? kRest : seconds(0);
  run_at_ = Clock::now() + std::max(wait_after_rival_, rival_ ? kPatienceWithRival : patience_);
  failure_ = rival_ && !rests ? fmt::format("another {} is running, whose lock can't be checked",
                                            name_of_process(*rival_))
                              : failure;
}

}  // namespace samepulse::platform::desktop
