#include "core/guard/cusum_detector.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

/// The template learns a window only if the wearer is surely still there this many windows later.
constexpr std::int64_t kQuarantineWindows = 3;
/// Once a doubt has cleared, the template learns from this far back in it.
constexpr std::int64_t kKeptWindows = 32;
constexpr float kLearnedQuality = 0.22F;
constexpr float kLeastLearnedEvidence = -2.5F;

}  // namespace

CusumDetector::CusumDetector(const nn::Model& model, Thresholds thresholds)
    : scorer_(model, kWearerScorer, kFeatureCount), evidence_(thresholds), seen_(kKeptWindows) {}

Finding CusumDetector::enrol(const Window& window) {
  if (window.quality > 0) template_.learn(window, seen_.count());
  seen_.push({window});
  return Finding::wearer;
}

Finding CusumDetector::verify(const Window& window) {
  if (window.quality == 0) {
    seen_.push({window});
    evidence_.pass();
    score_ = NAN;
    return Finding::nothing;
  }
  Probe probe{window, {}, seen_.count()};
  blend(window, probe.smooth);
  const auto first = std::max(stretch_start_, probe.index + 1 - std::int64_t{kSmoothWindows});
  for (std::int64_t i = first; i < probe.index; ++i) blend(seen_[i].window, probe.smooth);

  const Features features = template_.compare(probe);
  score_ = scorer_.evidence(features);
  seen_.push({window, features[kNearFew],
              window.quality >= kLearnedQuality && score_ > kLeastLearnedEvidence});
  const Finding finding = evidence_.add(score_, window.quality, features[kUsualQuality]);
  if (finding == Finding::wearer && evidence_.sure()) learn_cleared();
  return finding;
}

void CusumDetector::learn_cleared() {
  unlearned_ = std::max(unlearned_, seen_.count() - kKeptWindows);
  for (; unlearned_ < seen_.count() - kQuarantineWindows; ++unlearned_) {
    const Seen seen = seen_[unlearned_];
    if (!seen.worth_learning) continue;
    template_.learn(seen.window, unlearned_);
    template_.note_closeness(seen.closeness);
  }
}

void CusumDetector::interrupt(Break cause) {
  stretch_start_ = seen_.count();
  if (cause == Break::pause) return;
  evidence_.hole();
  unlearned_ = seen_.count();
}

void CusumDetector::confirm(double most_suspicion) {
  evidence_.confirm(most_suspicion);
  if (evidence_.sure()) learn_cleared();
}

void CusumDetector::forget() {
  scorer_.wipe();
  template_.wipe();
  evidence_.reset();
  seen_.clear();
  stretch_start_ = unlearned_ = 0;
  score_ = NAN;
}

}  // namespace samepulse::guard
