#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <vector>

#include "core/match/result_source.hpp"
#include "core/signal/butterworth.hpp"
#include "core/signal/power_spectrum.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::match {

inline constexpr double kTimingRateHz = 32;
/// The phase is followed at this slower rate, in "moments".
inline constexpr double kMomentRateHz = 4;
inline constexpr auto kSamplesPerMoment = static_cast<std::size_t>(kTimingRateHz / kMomentRateHz);
inline constexpr std::size_t kHarmonics = 3;
/// In a whole attempt.
inline constexpr auto kMostSamples = static_cast<std::size_t>(kAttemptS * kTimingRateHz);
inline constexpr std::size_t kMostMoments = kMostSamples / kSamplesPerMoment;

using Phasor = std::complex<float>;

/// The same direction at length 1, or less for what is too small for a float to square.
inline Phasor unit(Phasor value) {
  return value * (1 / (std::sqrt(std::norm(value)) + 1e-18F));
}

/// Where in its beat a pulse is at one moment, against a steady beat.
struct Moment {
  /// Each harmonic's complex amplitude.
  std::array<Phasor, kHarmonics> harmonics;
  /// The phase by all of them, as a unit phasor.
  Phasor fine;
  /// How far the beats here are from the usual shape, as a share of its energy.
  float noise = 0;
  /// 1, or less within a burst of motion.
  float calm = 1;

  /// The phase by the fundamental alone.
  [[nodiscard]] Phasor coarse() const { return unit(harmonics[0]); }
};

/// The harmonics, turned so that the fundamental's phase is 0: the beat's shape without its timing.
using BeatShape = std::array<Phasor, kHarmonics>;
BeatShape shape_of(const Moment& moment);

/// Follows the phase of one side's pulse, by complex demodulation of its first harmonics.
class PulsePhase {
 public:
  static constexpr std::size_t kSpectrumSize = 1024;
  static constexpr auto kBinHz = static_cast<float>(kTimingRateHz / kSpectrumSize);
  static constexpr std::size_t kScratch = 2 * kMostSamples;
  using Scratch = std::span<float, kScratch>;

  PulsePhase();

  /// Band-passes a stretch at `kTimingRateHz`, evens out its amplitude, and finds its spectrum with
  /// a transform of `kSpectrumSize`.
  void load(signal::Samples raw, bool inverted, const signal::PowerSpectrum& spectrum,
            Scratch scratch);
  /// Finds the moments, against a steady beat at `beat_hz`, with the wave moved earlier by `shift`
  /// samples.
  void demodulate(float beat_hz, std::ptrdiff_t shift, Scratch scratch);

  [[nodiscard]] signal::Samples wave() const { return wave_; }
  [[nodiscard]] signal::Samples slope() const { return slope_; }
  /// For each bin, the share of the power that a heart at its rate would explain.
  [[nodiscard]] signal::Samples rate_support() const { return support_; }
  [[nodiscard]] std::span<const Moment> moments() const { return moments_; }
  [[nodiscard]] float median_noise() const { return median_noise_; }

  void wipe();

 private:
  void even_out(Scratch scratch);
  void find_rate_support(const signal::PowerSpectrum& spectrum, Scratch scratch);
  void compare_with_usual_shape(Scratch scratch);

  signal::BandPassOf<float> filter_;
  std::vector<float> wave_;
  std::vector<float> slope_;
  /// The root of each sample's `Moment::calm`, in half the memory of a float.
  std::vector<std::uint16_t> calm_roots_;
  std::vector<float> support_;
  std::vector<Moment> moments_;
  float median_noise_ = 0;
};

/// Correlations above 0.99 tell only that two sensors are alike, which a forger's could be too.
inline float fisher_z(float correlation) {
  return std::atanh(std::clamp(correlation, -0.99F, 0.99F));
}

/// `PulsePhase::median_noise` as a feature.
inline float log_noise(float noise) {
  return std::log(noise + 0.002F);
}

}  // namespace samepulse::match
