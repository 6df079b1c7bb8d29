#pragma once

#include "platform/command.hpp"
#include "platform/desktop/sign.hpp"
#include "platform/desktop/user_manager.hpp"

namespace samepulse::platform::desktop {

/// A screen locker that we run ourselves, such as swaylock. The screen is locked while it runs, and
/// only its keeper's exit 0 is a password. After any other end it is run again.
class LockerProgram {
 public:
  /// The one that is set, or else the one that this desktop needs, or else none.
  static std::vector<std::string> command_for(const Settings& settings, const Display& display);
  /// Whether a known locker is running on that display already. How it ends, only its parent
  /// learns.
  static bool is_running(const Display& display);

  /// It adds to `signs`, which must outlive it. The locker prints to the descriptor `output`.
  LockerProgram(std::vector<std::string> command, std::string session, Display display, int output,
                Signs& signs);

  /// Gives false once a password has ended the lock.
  bool step();
  /// Runs it at the next step, if it isn't running.
  void hurry() { run_at_ = {}; }
  void move_to(Display display) { display_ = std::move(display); }

  /// Why the last run failed to lock, unless another has locked since.
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
  /// Whether the last run locked nothing, and no other locker was in its way.
  [[nodiscard]] bool cannot_lock() const { return failure_ && !rival_ && !had_covered_; }

 private:
  void run();
  void note_failure(int code);
  void plan_next_run(const std::string& failure, bool rests);

  std::vector<std::string> command_;
  std::string session_;
  Display display_;
  int output_;
  Signs& signs_;

  std::optional<Child> child_;
  Clock::time_point began_;
  bool covers_ = false;
  bool had_covered_ = false;
  /// Runs in a row in which a script ran no known locker.
  int unseen_runs_ = 0;
  std::optional<std::string> failure_;
  std::optional<pid_t> rival_;
  Clock::time_point run_at_;
  Clock::duration patience_{};
  Clock::duration wait_after_rival_{};
};

}  // namespace samepulse::platform::desktop
