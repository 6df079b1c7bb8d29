#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace samepulse::session {

/// Failures in a row, by NIST SP 800-63B-4's rules. Count a try before it is judged and clear the
/// count on success, so that breaking off earns no free try.
class AttemptLimits {
 public:
  static constexpr int kFreeFailures = 5;
  static constexpr int kMostFailures = 50;
  static constexpr double kFirstWaitS = 30;
  static constexpr double kLongestWaitS = 3600;
  static constexpr double kFailuresToDouble = 5;

  AttemptLimits() = default;
  /// Takes up a stored count. With no time for its last failure, all of the wait is still to come.
  explicit AttemptLimits(int failures, std::optional<double> failed_s = {})
      : failures_(failures), failed_s_(failed_s) {}

  bool operator==(const AttemptLimits&) const = default;

  void count_failure(double now_s) { *this = AttemptLimits(failures_ + 1, now_s); }
  /// The counted try has ended badly: its wait runs from now.
  void restart_wait(double now_s) { failed_s_ = now_s; }
  void clear() { *this = {}; }

  [[nodiscard]] int failures() const { return failures_; }
  [[nodiscard]] const std::optional<double>& failed_s() const { return failed_s_; }
  [[nodiscard]] bool disabled() const { return failures_ >= kMostFailures; }

  /// What is left of the wait.
  [[nodiscard]] double wait_s(double now_s) const {
    if (failures_ < kFreeFailures) return 0;
    const double doublings = (failures_ - kFreeFailures) / kFailuresToDouble;
    const double whole_s = std::min(kFirstWaitS * std::exp2(doublings), kLongestWaitS);
    return failed_s_ ? std::max(0.0, *failed_s_ + whole_s - now_s) : whole_s;
  }

 private:
  int failures_ = 0;
  std::optional<double> failed_s_;
};

}  // namespace samepulse::session
