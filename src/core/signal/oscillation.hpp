#pragma once

#include <optional>

#include "core/signal/cycle_shape.hpp"
#include "core/signal/power_spectrum.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// The strongest oscillation at a heart's rate in a piece of signal. Variances are from cycle to
/// cycle, in square radians or as shares of the fundamental's power.
struct Oscillation {
  /// In samples.
  float period = 0;
  /// The sum of its cycles, each timed from its own crest.
  Harmonics sum{};
  /// What the noise adds to the variances, and to the power of the mean cycle.
  float noise_in_one = 0;
  float noise_in_mean = 0;
  float timing_variance = 0;
  /// The same for the change in a cycle's length. Mains wanders far more slowly than a heart.
  float length_variance = 0;
  float size_variance = 0;
  /// Of the second to the fifth harmonic, apart from the size.
  std::array<float, 4> shape_variances{};
  /// The power halfway below each of the first five harmonics, as a share of the fundamental's. A
  /// sensor's filter can leave noise there, and none where it is usually measured.
  std::array<float, 5> troughs{};
  /// How the timing of the second and the third goes with the fundamental's. A beat that comes
  /// early moves all its harmonics alike, which noise and a second lamp don't.
  struct InStep {
    float covariance = 0;
    float correlation = 0;
    /// The same for the change in a cycle's length.
    float length_correlation = 0;
  };
  std::array<InStep, 2> in_step{};
  /// The cubes of single steps rival the size of longer steps only across a jump, as a sawtooth
  /// has, and noise adds nothing to their sum. This is their ratio, negative for jumps down.
  float steepness = 0;
};

class OscillationFinder {
 public:
  /// It takes up to this many samples.
  static constexpr std::size_t kPiece = 256;
  using Scratch = std::span<float, 2 * kPiece>;

  /// `rate_hz` is from 30 to 60.
  explicit OscillationFinder(double rate_hz) : rate_hz_(rate_hz), spectrum_(kPiece) {}

  /// `raw` is 4 s or more, unfiltered, with no holes, and about 1 in size. Nothing if it is flat,
  /// or drowned by something faster.
  [[nodiscard]] std::optional<Oscillation> find(Samples raw, Scratch scratch) const;

 private:
  [[nodiscard]] std::span<float> take_spectrum(Samples wave, std::span<float> scratch) const;

  double rate_hz_;
  PowerSpectrum spectrum_;
};

}  // namespace samepulse::signal
