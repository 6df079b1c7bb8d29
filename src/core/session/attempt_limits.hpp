#pragma once

#include <algorithm>
#include <cmath>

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
  /// Takes up a stored count, whose last failure was at `failed_s`.
  AttemptLimits(int failures, double failed_s) : failures_(failures), failed_s_(failed_s) {}

  void count_failure(double now_s) { *this = {failures_ + 1, now_s}; }
  /// The counted try has ended badly: its wait runs from now.
  void restart_wait(double now_s) { failed_s_ = now_s; }
  void clear() { *this = {}; }

  [[nodiscard]] int failures() const { return failures_; }
  [[nodiscard]] bool disabled() const { return failures_ >= kMostFailures; }
  [[nodiscard]] bool allows(double now_s) const { return !disabled() && wait_s(now_s) == 0; }

  /// What is left of the wait.
  [[nodiscard]] double wait_s(double now_s) const {
    if (failures_ < kFreeFailures) return 0;
    const double doublings = (failures_ - kFreeFailures) / kFailuresToDouble;
    const double whole_s = std::min(kFirstWaitS * std::exp2(doublings), kLongestWaitS);
    return std::max(0.0, failed_s_ + whole_s - now_s);
  }

 private:
  int failures_ = 0;
  double failed_s_ = 0;
};

}  // namespace samepulse::session
