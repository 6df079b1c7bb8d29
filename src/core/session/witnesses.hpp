#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "core/guard/recogniser.hpp"

namespace samepulse::session {

/// What one kind of channel says of the sensor's place.
enum class Wear { unknown, on_skin, off_skin };

inline std::string_view name(Wear wear) {
  return std::array{"unknown", "on_skin", "off_skin"}[static_cast<std::size_t>(wear)];
}

/// What each witness says now. It explains the state, and is nothing to act on. A number is NaN
/// where its witness has nothing to say.
struct Witnesses {
  /// Has it stayed on living skin?
  Wear light = Wear::unknown;
  Wear motion = Wear::unknown;
  Wear contact = Wear::unknown;

  /// Is this pulse like the wearer's?
  guard::Reading shape;
  /// The evidence of another wearer, from 0 to 1, where it locks.
  double suspicion = NAN;

  /// Does it beat with the wearer's other device? The log odds of the last comparison, and its
  /// time.
  double second_score = NAN;
  double second_s = NAN;
};

}  // namespace samepulse::session
