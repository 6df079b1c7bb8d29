#include "core/match/timing_matcher.hpp"

#include <algorithm>
#include <cmath>

#include "core/match/step_features.hpp"

namespace samepulse::match {
namespace {

/// The log odds of being in step that an accept takes. The shortest checkpoint takes more, since
/// waiting costs an owner little, and gives a relay fewer chances.
constexpr double kLeastStepOdds = 1.9;
constexpr double kEarlyStepOdds = 1;
/// Without a network for it, so much of the lead over one beat early doesn't count: a rhythm can
/// trail its beats, and a relay would hide behind that.
constexpr double kLopsidedness = 0.65;
constexpr double kUnlearnedStepOdds = 1.4;
/// Owners hardly ever trail by this much. Above it, they are asked to retry.
constexpr double kSurelyLateLead = -3;
/// The log odds of a heart, against a machine, that an accept takes.
constexpr double kLeastHeartOdds = 2;
/// Those from which the log odds of one pulse stand. Steady hearts often lie between the two.
constexpr double kLikelyHeartOdds = 1.5;
/// Two clear pulses that score this low don't recover.
constexpr double kHopelessScore = -9;
/// In less signal, owners often score low too.
constexpr double kBriefS = 11;
/// Pulses at different heart rates are less alike than this.
constexpr double kInStepLikeness = 0.4;

/// Some faces' rhythm trails their beats so far that the network takes a relay for them. So a weak
/// token must lead a late wearable by as much as an early one, or by this.
constexpr double kAmpleLead = 2.5;
/// Its owner can score this low, before the credit.
constexpr double kWeakOwnerScore = -5;

/// The network marks that down, since it shows nothing. It is no evidence of two hearts either.
bool is_steady_in_step(const Comparison& comparison) {
  return comparison.variability_s < kAmpleVariabilityS / 2 && comparison.likeness > kInStepLikeness;
}

}  // namespace

TimingMatcher::TimingMatcher(const nn::Model& model, Security security)
    : scorer_(model),
      threshold_(
          model.values(kThresholds, kSecurityLevels.size())[static_cast<std::size_t>(security)]) {
  if (Scorer::is_in(model, kStepNetwork))
    step_scorer_.emplace(model, kStepNetwork, std::tuple_size_v<StepFeatures>);
  if (Scorer::is_in(model, kHeartNetwork))
    heart_scorer_.emplace(model, kHeartNetwork, TimingFeatures::kCountWithShapes);
}

/// A heart rate changes slowly, so a pulse that is a beat late may still score well.
TimingMatcher::Step TimingMatcher::test_step(const Comparison& comparison) {
  if (comparison.lag_s > kLatestS) return Step::beyond_window;
  const Lead lead = features_.lead_in_step();
  if (lead.over_late() < kSurelyLateLead) return Step::surely_late;
  if (!may_be_in_step(comparison)) return Step::doubtful;
  const double log_odds = step_scorer_ ? step_scorer_->log_odds(step_features(comparison, lead))
                                       : kUnlearnedStepOdds + lead.over_late() -
                                             kLopsidedness * std::max(lead.over_early, 0.0);
  const bool lopsided = comparison.is_weak(comparison.token) &&
                        lead.over_late() <= std::clamp(lead.over_early, 0.0, kAmpleLead);
  if (!lopsided && log_odds > kLeastStepOdds + kEarlyStepOdds * earliness(comparison))
    return Step::sure;
  return log_odds > 0 && lead.over_late() > 0 ? Step::likely : Step::doubtful;
}

double TimingMatcher::heart_odds() {
  return heart_scorer_ ? heart_scorer_->log_odds(features_.with_shapes()) : HUGE_VAL;
}

bool TimingMatcher::agrees_out_of_step(const Comparison& comparison) {
  return comparison.is_better_out_of_step() &&
         scorer_.score(features_.realign(comparison.beats_out_of_step)) > threshold_;
}

Checkpoint TimingMatcher::test(const signal::Trace& token, const signal::Trace& wearable,
                               std::size_t cells) {
  if (cells < signal::samples_in(kTimingCheckpointsS.front(), kTimingRateHz))
    return {Reason::too_short};
  const auto comparison = features_.compare(token, wearable, cells);
  if (!comparison) return {Reason::holes};
  double log_odds = scorer_.log_odds(comparison->features);
  auto score = scorer_.score(*comparison, log_odds);
  if (is_steady_in_step(*comparison)) log_odds = std::max(log_odds, 0.0);
  // The credit may let an owner in, but spares nobody a lock.
  const double plain_score = score.value_or(-HUGE_VAL) - scorer_.credit(*comparison);
  const bool likely = plain_score > std::min(threshold_, 0.0);
  // Whatever the threshold, since calibration reads the scores for others.
  const bool may_pass = score > kOutOfStepScore;
  const Step step = may_pass || log_odds > 0 ? test_step(*comparison) : Step::untested;
  if (may_pass && step != Step::sure) score = kOutOfStepScore;
  if (step != Step::sure && step != Step::likely) log_odds = std::min(log_odds, 0.0);
  const double heart = score > kOutOfStepScore || log_odds > 0 ? heart_odds() : HUGE_VAL;
  const bool machine = score > kOutOfStepScore && !(heart > kLeastHeartOdds);
  if (machine) score = kOutOfStepScore;
  if (!(heart > kLikelyHeartOdds)) log_odds = std::min(log_odds, 0.0);
  const auto found = [&](Reason reason, bool final = false) {
    return Checkpoint{
        reason, score, final, log_odds, comparison->both_plausible(), comparison->stretch};
  };
  if (score && *score > threshold_) return found(Reason::same_pulse);

  if (!comparison->token.plausible()) return found(Reason::no_token_pulse);
  if (!comparison->wearable.plausible()) return found(Reason::no_wearable_pulse);
  if (!score || comparison->is_faint() || (machine && likely)) return found(Reason::both_faint);
  const bool brief = comparison->seconds < kBriefS;
  if (likely && step != Step::surely_late && step != Step::beyond_window)
    return found(Reason::inconclusive);
  if (brief && *score > kHopelessScore) return found(Reason::briefly_unlike);
  if (comparison->is_weak(comparison->token) && plain_score > kWeakOwnerScore &&
      step != Step::surely_late)
    return found(Reason::briefly_unlike);
  const bool hopeless = plain_score < kHopelessScore && !brief &&
                        comparison->token.unmistakable() && comparison->wearable.unmistakable();
  if (likely || agrees_out_of_step(*comparison)) return {Reason::out_of_step, score, hopeless};
  return found(Reason::different_pulse, hopeless);
}

void TimingMatcher::wipe() {
  features_.wipe();
  scorer_.wipe();
  if (step_scorer_) step_scorer_->wipe();
  if (heart_scorer_) heart_scorer_->wipe();
}

}  // namespace samepulse::match
