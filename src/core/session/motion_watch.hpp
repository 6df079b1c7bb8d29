#pragma once

#include <array>

#include "core/session/witnesses.hpp"

namespace samepulse::session {

/// What an accelerometer says of its sensor, second by second. One that doesn't feel gravity, or
/// has stopped or stuck, says nothing.
class MotionWatch {
 public:
  using Axes = std::array<float, 3>;

  /// Times must rise.
  void push(double time_s, const Axes& axes);

  /// The last time at which the channel was seen to work, unless it has stopped since.
  [[nodiscard]] double working_s() const;
  /// The last time at which it was shaken or turned as opening a clasp does. So does much else.
  [[nodiscard]] double jolt_s() const { return jolt_s_; }
  /// Whether it has lain as still as on a table for some seconds. A resting arm can too.
  [[nodiscard]] bool lies_still() const;
  /// Motion can't tell a wrist from a hand that carries the sensor, so it never shows skin.
  [[nodiscard]] Wear says() const { return lies_still() ? Wear::off_skin : Wear::unknown; }

 private:
  void close_second();

  double now_s_ = -HUGE_VAL;
  double working_s_ = -HUGE_VAL;
  double jolt_s_ = -HUGE_VAL;
  double stirred_s_ = -HUGE_VAL;
  /// The open second.
  double opened_s_ = -HUGE_VAL;
  Axes lowest_{};
  Axes highest_{};
  Axes last_{};
};

}  // namespace samepulse::session
