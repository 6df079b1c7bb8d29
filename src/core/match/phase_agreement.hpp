#pragma once

#include <vector>

#include "core/match/pulse_phase.hpp"

namespace samepulse::match {

/// Measures how two pulses keep time with each other, against how well they would if they shared
/// only their mean rate. That excess is the heart-rate variability, which a stranger at the same
/// heart rate, a replay and a steady artificial pulse all lack.
class PhaseAgreement {
 public:
  static constexpr std::size_t kFeatures = 48;
  /// In phasors.
  static constexpr std::size_t kScratch = 3 * kMostMoments;

  /// Both have equally many moments, at least 5 s of them.
  PhaseAgreement(std::span<const Moment> clear, std::span<const Moment> noisy,
                 std::span<Phasor, kScratch> scratch, std::vector<float>& features);

  /// Appends `kFeatures` values to the features.
  void describe();

  /// The RMS by which the clear side strays from a steady beat, in beats, once described.
  [[nodiscard]] float variability_turns() const;

 private:
  enum class Phase { coarse, fine };

  /// Each moment's phasor, times the root of its weight.
  void weigh(Phase phase, float noise_floor);
  void add(float feature) { features_.push_back(feature); }
  void describe_locking();
  void describe_rate_changes(std::size_t span);
  void describe_residuals();
  void describe_short_windows();
  void describe_harmonics(std::span<const Moment> guide, std::span<const Moment> follower);

  std::span<const Moment> clear_;
  std::span<const Moment> noisy_;
  std::vector<float>& features_;
  std::span<Phasor> first_;
  std::span<Phasor> second_;
  std::span<Phasor> work_;
  float clear_steadiness_ = 1;
};

}  // namespace samepulse::match
