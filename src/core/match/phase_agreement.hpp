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

  PhaseAgreement();

  /// Appends `kFeatures` values. Both have equally many moments, at least 5 s of them.
  void describe(std::span<const Moment> clear, std::span<const Moment> noisy,
                std::vector<float>& features);

  /// The RMS by which the clear side of the last pair strays from a steady beat, in beats.
  [[nodiscard]] double variability_turns() const;

  void wipe();

 private:
  /// Each moment's phasor, times the root of its weight.
  void weigh(Phasor Moment::* phase, double noise_floor);
  void add(double feature) { features_->push_back(static_cast<float>(feature)); }
  void describe_locking();
  void describe_rate_changes(std::size_t span);
  void describe_residuals();
  void describe_short_windows();
  void describe_harmonics(std::span<const Moment> guide, std::span<const Moment> follower);

  std::span<const Moment> clear_;
  std::span<const Moment> noisy_;
  std::vector<float>* features_ = nullptr;
  std::vector<Phasor> first_;
  std::vector<Phasor> second_;
  std::vector<Phasor> scratch_;
  std::vector<double> values_;
  double clear_steadiness_ = 1;
};

}  // namespace samepulse::match
