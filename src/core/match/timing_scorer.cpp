#include "core/match/timing_scorer.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::match {
namespace {

/// Chance agreement is likeliest in the early checkpoints, which are many. This much is taken from
/// the shortest, and nothing from a whole attempt.
constexpr double kEarlyCheckpointCost = 2.4;
/// Taken when a side could be noise, or when neither is unmistakably a pulse.
constexpr double kFaintPulseCost = 1.5;
/// Taken for each factor of e that a heart falls short of ample variability.
constexpr double kSteadinessCost = 3;
/// Faint signals as alike as this share their noise: they are one file, or were shaken together.
constexpr double kSharedNoiseLikeness = 0.8;
/// Past this, even signals that pass for a pulse may be one noise.
constexpr double kTwinLikeness = 0.97;
/// Two sensors are hardly ever this alike. Such signals need a later checkpoint, or a strong
/// period: a few random clicks or steps fall into a rhythm about one time in a thousand.
constexpr double kOneFileLikeness = 0.995;
constexpr double kSureRhythmS = 9.5;
constexpr double kSurePeriodicity = 0.75;
/// A weak token beside a clear wearable gets the whole credit for length from here on. That is
/// longer than a round of the second pulse, which has no limit on tries.
constexpr double kWholeCreditFromS = 13;

bool may_be_one_noise(const Comparison& comparison) {
  if (comparison.is_faint() &&
      (!comparison.both_plausible() || comparison.likeness > kSharedNoiseLikeness)) {
    return true;
  }
  if (comparison.likeness > kOneFileLikeness && comparison.seconds < kSureRhythmS &&
      comparison.token.periodicity < kSurePeriodicity &&
      comparison.wearable.periodicity < kSurePeriodicity) {
    return true;
  }
  return comparison.likeness > kTwinLikeness && !comparison.token.heartlike() &&
         !comparison.wearable.heartlike();
}

}  // namespace

TimingScorer::TimingScorer(const nn::Model& model)
    : network_(model, "", TimingFeatures::kCount),
      length_credit_(model.find(kLengthCredit) != nullptr ? model.scalar(kLengthCredit) : 0) {}

double TimingScorer::credit(const Comparison& comparison) const {
  const bool whole = comparison.seconds >= kWholeCreditFromS &&
                     comparison.is_weak(comparison.token) &&
                     !comparison.is_weak(comparison.wearable);
  return length_credit_ * (whole ? 1 : 1 - earliness(comparison));
}

std::optional<double> TimingScorer::score(const Comparison& comparison, double log_odds) const {
  if (comparison.token.strength <= 0 || comparison.wearable.strength <= 0) return std::nullopt;
  if (may_be_one_noise(comparison)) return std::nullopt;
  const double steadiness = std::max(
      0.0F, std::log(static_cast<float>(kAmpleVariabilityS / (comparison.variability_s + 1e-4))));
  const double score =
      log_odds + credit(comparison) - kSteadinessCost * steadiness -
      kEarlyCheckpointCost * earliness(comparison) -
      (comparison.both_plausible() && !comparison.is_faint() ? 0 : kFaintPulseCost);
  if (!std::isfinite(score)) return std::nullopt;
  return comparison.is_better_out_of_step() ? std::min(score, kOutOfStepScore) : score;
}

}  // namespace samepulse::match
