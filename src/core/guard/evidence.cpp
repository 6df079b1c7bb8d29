#include "core/guard/evidence.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

constexpr double kMostAgainst = 7;
constexpr double kMostFor = 3;
/// Poorer windows get less of the allowance, so that bad signal isn't a way to stay unlocked.
constexpr double kClearQuality = 0.4;
/// A wearer whose signal is usually clean changes less, and gets this share, less that quality.
constexpr double kSteadyQuality = 1.25;
/// To recognise, a window far poorer than the wearer's usual pays a penalty, or a stranger could
/// hide in motion.
constexpr double kUsualQualitySwing = 0.2;
constexpr double kQualityPenalty = 8;
/// After a hole, a window pays this times its squared quality: a clean signal can afford more.
constexpr double kPenaltyAfterHole = 2;
constexpr double kSupportMemory = 0.8;
constexpr double kSupportNeeded = 2.5;
/// The share of the lock's threshold above which there is no recognition.
constexpr double kClearedShare = 0.25;
constexpr double kSureBelow = 1;

double capped(double log_ratio) {
  return std::clamp(log_ratio, -kMostAgainst, kMostFor);
}

}  // namespace

Finding Evidence::add(double log_ratio, double quality, double usual_quality) {
  const double allowance = thresholds_.allowance * std::min(quality / kClearQuality, 1.0) *
                           std::min(kSteadyQuality - usual_quality, 1.0);
  against_ = std::max(0.0, against_ - capped(log_ratio + allowance));
  const double shortfall = std::max(0.0, usual_quality - kUsualQualitySwing - quality);
  const double step = capped(log_ratio - kQualityPenalty * shortfall +
                             (after_hole_ ? -kPenaltyAfterHole * quality * quality : allowance));
  support_ = after_hole_ ? std::max(support_ + step, -thresholds_.regain)
                         : kSupportMemory * support_ + step;

  if (against_ > thresholds_.lock) return Finding::stranger;
  if (against_ > kDoubtSuspicion * thresholds_.lock) return Finding::suspect;
  const double needed = after_hole_ ? thresholds_.regain : kSupportNeeded;
  const bool recognised =
      step > 0 && support_ >= needed && against_ <= kClearedShare * thresholds_.lock;
  if (!recognised) return Finding::nothing;
  after_hole_ = false;
  return Finding::wearer;
}

void Evidence::pass() {
  if (!after_hole_ && support_ > 0) support_ *= kSupportMemory;
}

void Evidence::hole() {
  // What spoke against the wearer stands, or holes would be a way to clear it.
  support_ = std::min(support_, 0.0);
  after_hole_ = true;
}

void Evidence::confirm(double most_share_of_lock) {
  against_ = std::min(against_, most_share_of_lock * thresholds_.lock);
  after_hole_ = false;
}

bool Evidence::sure() const {
  return against_ <= kSureBelow;
}

}  // namespace samepulse::guard
