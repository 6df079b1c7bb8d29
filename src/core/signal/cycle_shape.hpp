#pragma once

#include <array>
#include <complex>

namespace samepulse::signal {

/// The first five harmonics of one cycle of a wave, the fundamental first.
using Harmonics = std::array<std::complex<float>, 5>;

/// As timed from the fundamental's crest, which makes that real.
Harmonics timed_from_crest(Harmonics cycle);

/// The power by which a wave differs from others, as a share of its fundamental's.
struct ShapeDistance {
  /// From a filament, or rectified mains with or without a smoothing capacitor.
  float from_lamp = 0;
  /// From the nearest of all that lamps, hum and oscillators give.
  float from_machine = 0;
};

/// `period` is in samples.
ShapeDistance distance_from_machines(const Harmonics& cycle, float period);

}  // namespace samepulse::signal
