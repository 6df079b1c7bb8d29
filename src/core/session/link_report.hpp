#pragma once

#include <cmath>

namespace samepulse::session {

/// A fact about the radio link to a sensor. Frames show that a lost one is back.
struct LinkReport {
  bool lost = false;
  /// How strongly the sensor was just heard (RSSI), or NaN.
  double strength_dbm = NAN;
};

/// No receiver reports a strength outside these.
inline constexpr double kLeastStrengthDbm = -127;
inline constexpr double kMostStrengthDbm = 20;

constexpr bool is_strength(double dbm) {
  return dbm >= kLeastStrengthDbm && dbm <= kMostStrengthDbm;
}

}  // namespace samepulse::session
