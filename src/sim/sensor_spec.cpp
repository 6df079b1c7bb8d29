#include "sim/sensor_spec.hpp"

namespace samepulse::sim {

SensorSpec finger() {
  return {.name = "finger", .rate_hz = 125, .lag_s = 0.22, .noise = 0.003, .drift = 0.04};
}

SensorSpec ring() {
  return {.name = "ring",
          .rate_hz = 100,
          .polarity = Polarity::down,
          .lag_s = 0.21,
          .noise = 0.01,
          .drift = 0.25,
          .damping = 1.15};
}

SensorSpec band() {
  return {
      .name = "band", .rate_hz = 64, .lag_s = 0.19, .noise = 0.01, .drift = 0.3, .damping = 2.3};
}

SensorSpec glasses() {
  return {.name = "glasses",
          .rate_hz = 50,
          .polarity = Polarity::down,
          .lag_s = 0.14,
          .noise = 0.03,
          .drift = 0.3,
          .damping = 1.7};
}

SensorSpec earphone() {
  return {.name = "earphone",
          .rate_hz = 25,
          .polarity = Polarity::down,
          .lag_s = 0.13,
          .noise = 0.025,
          .drift = 0.4,
          .damping = 1.5};
}

SensorSpec camera() {
  return {.name = "camera",
          .optics = Optics::skin_colour,
          .rate_hz = 30,
          .polarity = Polarity::down,
          .lag_s = 0.14,
          .noise = 0.04,
          .drift = 0.5,
          .damping = 1.7};
}

SensorSpec camera_pulse() {
  SensorSpec spec = camera();
  spec.name = "camera-pulse";
  spec.optics = Optics::camera_pulse;
  spec.polarity = Polarity::up;
  return spec;
}

std::vector<SensorSpec> presets() {
  return {ring(), band(), glasses(), earphone(), finger(), camera(), camera_pulse()};
}

}  // namespace samepulse::sim
