#pragma once

#include <array>

#include "core/camera/crop.hpp"
#include "core/signal/butterworth.hpp"

namespace samepulse::camera {

/// Follows a pulse's size, and how well it repeats after each length of beat.
class Repetition {
 public:
  /// In crops: from 200 down to 39 beats a minute.
  static constexpr std::size_t kShortestBeat = 9;
  static constexpr std::size_t kLongestBeat = 46;
  /// By the length of the beat.
  using Correlations = std::array<double, kLongestBeat + 1>;

  /// Takes values at `kCropRateHz`. Gives each at about unit size.
  double step(double value);

  /// Over the last six seconds or so.
  [[nodiscard]] const Correlations& correlations() const { return correlations_; }

  /// The length that repeats best, in crops, or 0 if none does.
  [[nodiscard]] double beat() const;

 private:
  signal::BandPass filter_{{0.7, 4}, 2, kCropRateHz};
  double banded_power_ = 0;
  double whole_power_ = 0;
  /// Band-passed and levelled, the newest first.
  std::array<double, kLongestBeat + 1> recent_{};
  Correlations correlations_{};
  std::size_t count_ = 0;
};

}  // namespace samepulse::camera
