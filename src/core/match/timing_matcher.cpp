#include "core/match/timing_matcher.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace samepulse::match {
namespace {

/// Chance agreement is likeliest in the early checkpoints, which are many. This much is taken from
/// the shortest, and nothing from a whole attempt.
constexpr double kEarlyCheckpointCost = 2.4;
/// Taken when a side could be noise, or when neither is unmistakably a pulse.
constexpr double kFaintPulseCost = 1.5;
/// Faint signals as alike as this share their noise: they are one file, or were shaken together.
constexpr double kSharedNoiseLikeness = 0.8;
/// Past this, even signals that pass for a pulse may be one noise.
constexpr double kTwinLikeness = 0.97;
/// Two sensors are hardly ever this alike. Such signals need a later checkpoint, or a strong
/// period: a few random clicks or steps fall into a rhythm about one time in a thousand.
constexpr double kOneFileLikeness = 0.995;
constexpr double kSureRhythmS = 9.5;
constexpr double kSurePeriodicity = 0.75;
/// A heart that strays less than this, such as a ventilated patient's, repeats itself, and so
/// matches its own replays. Its score loses this much for each factor of e that it falls short.
constexpr double kAmpleVariabilityS = 0.016;
constexpr double kSteadinessCost = 3;
/// Pulses that agree this much better whole beats apart aren't simultaneous.
constexpr double kMostGainOutOfStep = 0.1;
/// An accept takes a lead over every late alignment. At the shortest checkpoint it takes this much,
/// since waiting costs an owner little, and gives a relay fewer chances.
constexpr double kEarlyLead = 1.25;
/// A sensor's filters can delay its variability by more than its beats, which moves the best fit
/// part of the way to the next beat. So this share of the lead over one beat early doesn't count.
constexpr double kLopsidedness = 0.2;
/// Owners hardly ever trail by this much. Above it, they are asked to retry.
constexpr double kSurelyLateLead = -3;
/// Below the lowest threshold that calibration sets.
constexpr double kOutOfStepScore = -2;
/// Two clear pulses that score this low don't recover.
constexpr double kHopelessScore = -9;
/// In less signal, owners often score low too.
constexpr double kBriefS = 11;
/// Pulses at different heart rates are less alike than this.
constexpr double kInStepLikeness = 0.4;

// A weak token, such as a face, has noise that hides how its beats come early and late.

/// A pulse is weak up to this strength for each root of a second, and clear from the next.
constexpr double kWeakQuality = 0.8;
constexpr double kClearQuality = 1.2;
/// Strangers and replays that score high are nearly all brief, or pairs of clear pulses, and those
/// set the threshold. So a weak token beside a clear wearable then gets this much back.
constexpr double kWeakTokenCredit = 2;
/// Longer than a round of the second pulse, which has no limit on tries.
constexpr double kCreditFromS = 13;
/// Its leads are small, so the next beat often fits as well. It loses this share more of the lead
/// over one beat early, up to the most that such a token shows.
constexpr double kWeakLopsidedness = 0.45;
constexpr double kMostWeakLead = 2;
constexpr double kWeakEarlyLead = 0.6;
/// A relay lines up at any lag, and an owner mostly between these. Beyond them, each second of lag
/// takes this much more lead, up to a limit.
constexpr double kUsualEarlyS = -0.2;
constexpr double kUsualLateS = 0.03;
constexpr double kLeadPerSecond = 10;
constexpr double kMostLeadForLag = 1.2;
/// An owner in a poor picture can score this low, before the credit.
constexpr double kWeakOwnerScore = -5;

/// From 0 for a weak pulse to 1 for a clear one.
double clarity(const signal::PulseEvidence& pulse, double seconds) {
  const double quality = pulse.strength / std::sqrt(seconds);
  return std::clamp((quality - kWeakQuality) / (kClearQuality - kWeakQuality), 0.0, 1.0);
}

double token_weakness(const Comparison& comparison) {
  return 1 - clarity(comparison.token, comparison.seconds);
}

/// From 1 at the shortest checkpoint to 0 for a whole attempt.
double earliness(const Comparison& comparison) {
  return (kAttemptS - comparison.seconds) / (kAttemptS - kTimingCheckpointsS.front());
}

double credit(const Comparison& comparison) {
  if (comparison.seconds < kCreditFromS) return 0;
  return kWeakTokenCredit * token_weakness(comparison) *
         clarity(comparison.wearable, comparison.seconds);
}

/// What an accept takes of a lead, less its lopsidedness.
double lead_to_accept(const Comparison& comparison, const Lead& lead) {
  const double lag_s = comparison.exact_lag_s;
  const double unusual_s = std::abs(lag_s - std::clamp(lag_s, kUsualEarlyS, kUsualLateS));
  const double if_weak = kWeakEarlyLead * earliness(comparison) +
                         kWeakLopsidedness * std::min(lead.over_early, kMostWeakLead) +
                         std::min(kLeadPerSecond * unusual_s, kMostLeadForLag);
  return std::lerp(kEarlyLead * earliness(comparison), if_weak, token_weakness(comparison));
}

bool is_faint(const Comparison& comparison) {
  return !comparison.token.unmistakable() && !comparison.wearable.unmistakable();
}

/// The network marks that down, since it shows nothing. It is no evidence of two hearts either.
bool is_steady_in_step(const Comparison& comparison) {
  return comparison.variability_s < kAmpleVariabilityS / 2 && comparison.likeness > kInStepLikeness;
}

bool may_be_one_noise(const Comparison& comparison) {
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
    : hidden_(model, "hidden", TimingFeatures::kCount),
      weights_(model.values("score.weight", hidden_.outputs())),
      bias_(model.scalar("score.bias")) {}

double TimingScorer::log_odds(std::span<const float> features) {
  return std::transform_reduce(weights_.begin(), weights_.end(), hidden_.run(features).begin(),
                               bias_);
}

std::optional<double> TimingScorer::score(const Comparison& comparison, double log_odds) {
  const bool both_plausible = comparison.token.plausible() && comparison.wearable.plausible();
  if (comparison.token.strength <= 0 || comparison.wearable.strength <= 0) return std::nullopt;
  if (is_faint(comparison) && (!both_plausible || comparison.likeness > kSharedNoiseLikeness))
    return std::nullopt;
  if (may_be_one_noise(comparison)) return std::nullopt;
  const double steadiness =
      std::max(0.0, std::log(kAmpleVariabilityS / (comparison.variability_s + 1e-4)));
  const double score = log_odds + credit(comparison) - kSteadinessCost * steadiness -
                       kEarlyCheckpointCost * earliness(comparison) -
                       (both_plausible && !is_faint(comparison) ? 0 : kFaintPulseCost);
  if (!std::isfinite(score)) return std::nullopt;
  return comparison.gain_out_of_step > kMostGainOutOfStep ? std::min(score, kOutOfStepScore)
                                                          : score;
}

TimingMatcher::TimingMatcher(const nn::Model& model, Security security)
    : scorer_(model),
      threshold_(
          model.values(kThresholds, kSecurityLevels.size())[static_cast<std::size_t>(security)]) {}

/// A heart rate changes slowly, so a pulse that is a beat late may still score well.
Lead TimingMatcher::lead_in_step(const Comparison& comparison) {
  if (comparison.lag_s > kLatestS) return {-HUGE_VAL};
  return delay_.lead_in_step(features_.token_slope(), features_.wearable_slope(), comparison.lag_s,
                             comparison.beat_hz);
}

bool TimingMatcher::agrees_out_of_step(const Comparison& comparison) {
  if (comparison.gain_out_of_step <= kMostGainOutOfStep) return false;
  return scorer_.score(features_.realign(comparison.beats_out_of_step)) > threshold_;
}

Checkpoint TimingMatcher::test(const signal::Trace& token, const signal::Trace& wearable,
                               std::size_t cells) {
  if (cells < signal::samples_in(kTimingCheckpointsS.front(), kTimingRateHz))
    return {Reason::too_short};
  const auto comparison = features_.compare(token, wearable, cells);
  if (!comparison) return {Reason::holes};
  double log_odds = scorer_.log_odds(comparison->features);
  auto score = TimingScorer::score(*comparison, log_odds);
  if (is_steady_in_step(*comparison)) log_odds = std::max(log_odds, 0.0);
  // The credit may let an owner in, but spares nobody a lock.
  const double plain_score = score.value_or(-HUGE_VAL) - credit(*comparison);
  const bool likely = plain_score > std::min(threshold_, 0.0);
  // Whatever the threshold, since calibration reads the scores for others.
  const bool may_pass = score > kOutOfStepScore;
  const Lead leads = may_pass || log_odds > 0 ? lead_in_step(*comparison) : Lead{HUGE_VAL};
  const double lead = leads.over_late - kLopsidedness * leads.over_early;
  if (may_pass && !(lead > lead_to_accept(*comparison, leads))) score = kOutOfStepScore;
  if (!(lead >= 0) || comparison->gain_out_of_step > kMostGainOutOfStep)
    log_odds = std::min(log_odds, 0.0);
  const auto found = [&](Reason reason, bool final = false) {
    return Checkpoint{reason, score, final, log_odds,
                      comparison->token.plausible() && comparison->wearable.plausible()};
  };
  if (score && *score > threshold_) return found(Reason::same_pulse);

  if (!comparison->token.plausible()) return found(Reason::no_token_pulse);
  if (!comparison->wearable.plausible()) return found(Reason::no_wearable_pulse);
  if (!score || is_faint(*comparison)) return found(Reason::both_faint);
  const bool brief = comparison->seconds < kBriefS;
  if (likely && lead >= kSurelyLateLead) return found(Reason::inconclusive);
  if (brief && *score > kHopelessScore) return found(Reason::briefly_unlike);
  const bool surely_late = std::isfinite(lead) && lead < kSurelyLateLead;
  if (token_weakness(*comparison) > 0.5 && plain_score > kWeakOwnerScore && !surely_late)
    return found(Reason::briefly_unlike);
  const bool hopeless = *score < kHopelessScore && !brief && comparison->token.unmistakable() &&
                        comparison->wearable.unmistakable();
  if (likely || agrees_out_of_step(*comparison)) return {Reason::out_of_step, score, hopeless};
  return found(Reason::different_pulse, hopeless);
}

void TimingMatcher::wipe() {
  features_.wipe();
  scorer_.wipe();
  delay_.wipe();
}

}  // namespace samepulse::match
