#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/signal/frame.hpp"

namespace samepulse::sim {

enum class Optics {
  /// One channel, "ppg".
  photodiode,
  /// The mean colour of a face's skin, "R", "G" and "B", under a light that flickers.
  skin_colour,
  /// The pulse that POS finds in those colours, as `samepulse pulse` gives it.
  camera_pulse,
};

/// A simulated sensor. Start from a preset. Sizes are shares of the pulse's height.
struct SensorSpec {
  std::string name = "sensor";
  Optics optics = Optics::photodiode;
  double rate_hz = 100;
  /// A photodiode that points down gives raw counts of light. Colours always point down.
  Polarity polarity = Polarity::up;
  /// From the heart to the pulse's foot at this sensor, its own delay included. At most 10 s.
  double lag_s = 0.2;
  /// White noise, as a standard deviation.
  double noise = 0.01;
  /// The slow drift of the level.
  double drift = 0.1;
  /// The share of the time, from 0 to 1, in which motion swamps the pulse.
  double motion = 0;
  /// How much more slowly than a fingertip's the skin here drains, which blunts the pulse.
  double damping = 1;
  /// Tells two sensors of one kind apart. They get different noise and motion.
  std::uint64_t seed = 0;
};

SensorSpec finger();
SensorSpec ring();
SensorSpec band();
SensorSpec glasses();
SensorSpec earphone();
SensorSpec camera();
SensorSpec camera_pulse();

std::vector<SensorSpec> presets();

}  // namespace samepulse::sim
