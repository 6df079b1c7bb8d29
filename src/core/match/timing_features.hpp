#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/match/delay_check.hpp"
#include "core/match/matcher.hpp"
#include "core/match/phase_agreement.hpp"
#include "core/match/shape_features.hpp"
#include "core/signal/pulse_check.hpp"

namespace samepulse::match {

/// How far apart the two sides' beats are looked for: the pulse's travel to two places on the body,
/// each device's delay, and the error of the clocks.
inline constexpr double kLargestLagS = 0.32;

struct Comparison {
  signal::PulseEvidence token;
  signal::PulseEvidence wearable;
  /// The length of what was compared.
  double seconds = 0;
  /// The heart rate that suits both sides.
  double beat_hz = 0;
  /// How much later the wearable's beats come than the token's.
  double lag_s = 0;
  /// The same, to a fraction of a sample.
  double exact_lag_s = 0;
  /// The cells that were compared.
  Stretch stretch{};
  /// The correlation of the two slopes, at the best lag.
  double likeness = 0;
  /// How much better the slopes agree one or two beats out of step, in Fisher's z.
  double gain_out_of_step = 0;
  /// By how many beats the wearable is late there; negative if it is early.
  std::ptrdiff_t beats_out_of_step = 0;
  /// The RMS by which the clearer side's beats stray from a steady beat.
  double variability_s = 0;
  /// How far each side's beats are from their usual shape.
  float token_noise = 0;
  float wearable_noise = 0;
  /// Valid until the next comparison.
  std::span<const float> features{};

  /// Of either side, and the same at any length. A compressed video of a face gives under 1.
  [[nodiscard]] double quality_of(const signal::PulseEvidence& side) const {
    return side.strength / std::sqrt(seconds);
  }
  [[nodiscard]] bool is_weak(const signal::PulseEvidence& side) const {
    return quality_of(side) < 0.9;
  }
  [[nodiscard]] bool both_plausible() const { return token.plausible() && wearable.plausible(); }
  [[nodiscard]] bool is_faint() const { return !token.unmistakable() && !wearable.unmistakable(); }
  /// By more than simultaneous pulses are.
  [[nodiscard]] bool is_better_out_of_step() const { return gain_out_of_step > 0.1; }
};

/// Describes how two simultaneous signals agree in timing. The features don't depend on which is
/// the token, nor on their gains or levels.
class TimingFeatures {
 public:
  static constexpr std::size_t kCount = PhaseAgreement::kFeatures + 22;
  static constexpr std::size_t kCountWithShapes = kCount + kShapeFeatures;

  TimingFeatures();

  /// Compares the longest stretch of the first `cells` without a hole; nothing if it is under 5 s.
  /// The traces are at `kTimingRateHz`.
  std::optional<Comparison> compare(const signal::Trace& token, const signal::Trace& wearable,
                                    std::size_t cells);

  /// The last pair again, as if the wearable were so many beats late. Its `lag_s` stays.
  Comparison realign(std::ptrdiff_t beats_late);

  /// The last comparison's features, and after them those of its beats' shapes.
  std::span<const float> with_shapes();

  /// Of the last pair.
  Lead lead_in_step();

  void wipe();

 private:
  /// In phasors.
  static constexpr std::size_t kScratch =
      std::max({PulsePhase::kScratch / 2, PhaseAgreement::kScratch, kDelayScratch / 2});

  std::optional<signal::PulseEvidence> load(const signal::Trace& trace, Stretch stretch,
                                            PulsePhase& side, double least_liveness);
  void add(auto feature) { features_.push_back(static_cast<float>(feature)); }
  /// The standard lets complex numbers be read as floats, but not floats as them.
  template <std::size_t Count>
  std::span<float, Count> scratch_floats() {
    static_assert(Count <= 2 * kScratch);
    return std::span<float, Count>(reinterpret_cast<float*>(scratch_.data()), Count);
  }
  [[nodiscard]] bool token_is_clearer() const {
    return token_.median_noise() <= wearable_.median_noise();
  }
  [[nodiscard]] const PulsePhase& clear() const { return token_is_clearer() ? token_ : wearable_; }
  [[nodiscard]] const PulsePhase& noisy() const { return token_is_clearer() ? wearable_ : token_; }
  float describe_rates();
  void describe_side(const PulsePhase& side, const signal::PulseEvidence& evidence);

  signal::PulseCheck check_;
  signal::PowerSpectrum spectrum_;
  PulsePhase token_;
  PulsePhase wearable_;
  /// The steps work in it in turn, and none keeps anything there.
  std::vector<Phasor> scratch_;
  std::vector<float> features_;
  /// What every alignment of the last pair shares.
  Comparison pair_;
  std::size_t shared_features_ = 0;
};

}  // namespace samepulse::match
