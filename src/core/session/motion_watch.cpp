#include "core/session/motion_watch.hpp"

#include <algorithm>

namespace samepulse::session {
namespace {

/// In g. The range of an axis within a second.
constexpr float kMostWhenStill = 0.024F;
constexpr float kJolt = 0.8F;
/// The length of the acceleration, in the middle of that range.
constexpr float kLeastGravity = 0.3F;
constexpr float kMostGravity = 3;
constexpr double kStillForS = 8;
/// A second that stays open for this long has had no samples.
constexpr double kStaleS = 2.2;
/// On a table a coarse accelerometer may give one value for this long.
constexpr double kStuckAfterS = 30;

}  // namespace

void MotionWatch::push(double time_s, const Axes& axes) {
  now_s_ = time_s;
  if (std::isnan(axes[0] + axes[1] + axes[2])) return;
  if (time_s - opened_s_ >= 1) close_second();
  for (std::size_t i = 0; i < axes.size(); ++i) {
    lowest_[i] = std::min(lowest_[i], axes[i]);
    highest_[i] = std::max(highest_[i], axes[i]);
  }
  last_ = axes;
}

void MotionWatch::close_second() {
  float range = 0;
  float squares = 0;
  for (std::size_t i = 0; i < last_.size(); ++i) {
    range = std::max(range, highest_[i] - lowest_[i]);
    squares += (highest_[i] + lowest_[i]) * (highest_[i] + lowest_[i]);
  }
  const float gravity = std::sqrt(squares) / 2;
  const bool plausible = gravity >= kLeastGravity && gravity <= kMostGravity;
  if (plausible && range > 0) working_s_ = now_s_;
  if (range >= kJolt) jolt_s_ = now_s_;
  if (!plausible || range > kMostWhenStill || now_s_ - opened_s_ > kStaleS) stirred_s_ = now_s_;
  opened_s_ = now_s_;
  lowest_ = highest_ = last_;
}

double MotionWatch::working_s() const {
  return now_s_ - opened_s_ <= kStaleS ? working_s_ : -HUGE_VAL;
}

bool MotionWatch::lies_still() const {
  return opened_s_ - stirred_s_ >= kStillForS && now_s_ - working_s() < kStuckAfterS;
}

}  // namespace samepulse::session
