#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <vector>

#include "core/signal/butterworth.hpp"
#include "core/signal/fft.hpp"

namespace samepulse::match {

inline constexpr double kTimingRateHz = 32;
/// The phase is followed at this slower rate, in "moments".
inline constexpr double kMomentRateHz = 4;
inline constexpr auto kSamplesPerMoment = static_cast<std::size_t>(kTimingRateHz / kMomentRateHz);
inline constexpr std::size_t kHarmonics = 3;

using Phasor = std::complex<double>;

/// Where in its beat a pulse is at one moment, against a steady beat.
struct Moment {
  /// Each harmonic's complex amplitude.
  std::array<Phasor, kHarmonics> harmonics;
  /// Unit phasors: the phase by the fundamental alone, and refined by the other harmonics.
  Phasor coarse;
  Phasor fine;
  /// How far the beats here are from the usual shape, as a share of its energy.
  double noise = 0;
  /// 1, or less within a burst of motion.
  double calm = 1;
};

/// The harmonics, turned so that the fundamental's phase is 0: the beat's shape without its timing.
using BeatShape = std::array<Phasor, kHarmonics>;
BeatShape shape_of(const Moment& moment);

/// Follows the phase of one side's pulse, by complex demodulation of its first harmonics.
class PulsePhase {
 public:
  PulsePhase();

  /// Band-passes a stretch at `kTimingRateHz`, evens out its amplitude, and finds its spectrum.
  void load(signal::Values raw, bool inverted);
  /// Finds the moments, against a steady beat at `beat_hz`, with the wave moved earlier by `shift`
  /// samples.
  void demodulate(double beat_hz, std::ptrdiff_t shift);

  [[nodiscard]] signal::Values wave() const { return wave_; }
  [[nodiscard]] signal::Values slope() const { return slope_; }
  /// For each bin, the share of the power that a heart at its rate would explain.
  [[nodiscard]] signal::Values rate_support() const { return support_; }
  [[nodiscard]] static double bin_hz();
  [[nodiscard]] std::span<const Moment> moments() const { return moments_; }
  [[nodiscard]] double median_noise() const { return median_noise_; }

  void wipe();

 private:
  void even_out();
  void find_rate_support();
  void compare_with_usual_shape();

  signal::BandPass filter_;
  signal::Fft fft_;
  std::vector<double> wave_;
  std::vector<double> slope_;
  std::vector<double> calm_;
  std::vector<double> support_;
  std::vector<double> scratch_;
  /// A window's real and imaginary taps for each harmonic.
  std::array<std::vector<double>, 2 * kHarmonics> taps_;
  std::vector<Moment> moments_;
  double median_noise_ = 0;
};

/// Correlations above 0.99 tell only that two sensors are alike, which a forger's could be too.
inline double fisher_z(double correlation) {
  return std::atanh(std::clamp(correlation, -0.99, 0.99));
}

/// `PulsePhase::median_noise` as a feature.
inline double log_noise(double noise) {
  return std::log(noise + 0.002);
}

/// The same direction at length 1, or 0 for 0.
inline Phasor unit(Phasor value) {
  return value / (std::sqrt(std::norm(value)) + 1e-30);
}

}  // namespace samepulse::match
