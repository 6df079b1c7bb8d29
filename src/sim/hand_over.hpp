#pragma once

#include <optional>

#include "sim/person.hpp"

namespace samepulse::sim {

/// The sensor leaves its wearer.
struct HandOver {
  /// With nobody, it lies on a table from then on. It may be the first wearer again.
  std::optional<Person> to;
  double at_s = 0;
  /// How long it gives no frames. With 0, one pulse fades into the other, and no hole shows it.
  double hole_s = 0;
  /// Above 0 it is really taken off: it is unclasped, and spends this long in someone's hands.
  /// With 0 and a next wearer, it is a swap that keeps skin on the sensor.
  double handled_s = 0;
  /// The lamp's flicker that it sees on the table after that, as a share of the pulse's height.
  double room_light = 1;
};

}  // namespace samepulse::sim
