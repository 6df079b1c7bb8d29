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

/// The sensor changes its gain, which scales the level and the pulse alike.
struct GainStep {
  double at_s = 0;
  double factor = 1;
};

/// A duty cycle: the light goes off for a while, and the frames go on with no pulse.
struct Pauses {
  double first_s = 0;
  double length_s = 0;
  double between_s = 15;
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
  /// These three are for a photodiode.
  OtherChannels others{};
  GainStep gain_step{};
  Pauses pauses{};
};

inline SensorSpec finger() {
  return {.name = "finger", .rate_hz = 125, .lag_s = 0.22, .noise = 0.003, .drift = 0.04};
}

inline SensorSpec ring() {
  return {.name = "ring",
          .rate_hz = 100,
          .polarity = Polarity::down,
          .lag_s = 0.21,
          .noise = 0.01,
          .drift = 0.25,
          .damping = 1.15};
}

inline SensorSpec band() {
  return {
      .name = "band", .rate_hz = 64, .lag_s = 0.19, .noise = 0.01, .drift = 0.3, .damping = 2.3};
}

inline SensorSpec glasses() {
  return {.name = "glasses",
          .rate_hz = 50,
          .polarity = Polarity::down,
          .lag_s = 0.14,
          .noise = 0.03,
          .drift = 0.3,
          .damping = 1.7};
}

inline SensorSpec earphone() {
  return {.name = "earphone",
          .rate_hz = 25,
          .polarity = Polarity::down,
          .lag_s = 0.13,
          .noise = 0.025,
          .drift = 0.4,
          .damping = 1.5};
}

inline SensorSpec camera() {
  return {.name = "camera",
          .optics = Optics::skin_colour,
          .rate_hz = 30,
          .polarity = Polarity::down,
          .lag_s = 0.14,
          .noise = 0.04,
          .drift = 0.5,
          .damping = 1.7};
}

inline SensorSpec camera_pulse() {
  SensorSpec spec = camera();
  spec.name = "camera-pulse";
  spec.optics = Optics::camera_pulse;
  spec.polarity = Polarity::up;
  return spec;
}

inline std::vector<SensorSpec> presets() {
  return {ring(), band(), glasses(), earphone(), finger(), camera(), camera_pulse()};
}

}  // namespace samepulse::sim
