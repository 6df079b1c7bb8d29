#pragma once

#include <cstdint>

namespace samepulse::sim {

/// When a heart beats. Swings are shares of the time between beats.
struct Rhythm {
  double rate_bpm = 70;
  double breath_hz = 0.25;
  /// The heart speeds up on each breath in.
  double breath_swing = 0;
  /// Slow waves of blood pressure near 0.1 Hz, and drift over a minute.
  double slow_variability = 0;
  /// Noise from one beat to the next.
  double jitter = 0;
  /// Beats at random, as in atrial fibrillation.
  bool irregular = false;
};

/// What one beat looks like: the wave from the heart and two reflections, which fill the vessels,
/// and the slow run-off from them. Heights are shares of the first wave's.
struct PulseShape {
  double rise_s = 0.14;
  double early_echo_s = 0.12;
  double early_echo_height = 0.4;
  double late_echo_s = 0.3;
  double late_echo_height = 0.3;
  double run_off_s = 0.5;
  double run_off_height = 0.5;
};

/// A simulated person. The members may be changed after the seed has set them.
struct Person {
  /// Another session is another day: other heartbeats, and a little change in rate and shape.
  explicit Person(std::uint64_t person_seed, std::uint64_t session_number = 1);

  std::uint64_t seed;
  std::uint64_t session;
  Rhythm rhythm;
  PulseShape shape;
};

}  // namespace samepulse::sim
