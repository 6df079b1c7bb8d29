#include "core/guard/change_detector.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace samepulse::guard {
namespace {

/// Change points that take turns, in blocks before the last.
constexpr std::array<std::size_t, 10> kLags{2, 3, 4, 6, 9, 13, 19, 28, 42, 60};
/// A slow drift has no change point, so the latest blocks also meet what lies this far back.
constexpr std::array<std::size_t, 3> kDriftLags{30, 60, 120};
constexpr std::size_t kDriftProbe = 8;
constexpr std::size_t kTurnsOfWindow = 3;
constexpr std::size_t kLongestLag = 128;

/// A change that lasts counts for more, by this for each e-fold of the probe's length: a wearer has
/// many more short stretches than long ones in which to look odd.
constexpr double kLastingGain = 0;
constexpr double kUsualProbeWindows = 20;
constexpr double kDriftOffset = -1.5;
constexpr double kHorizon = 90;
constexpr double kLateCost = 1;
constexpr double kPoorCost = 0;

/// To recognise, a window far poorer than the wearer's usual pays a penalty, or a stranger could
/// hide in motion.
constexpr double kUsualQualitySwing = 0.2;
constexpr double kQualityPenalty = 16;

/// For each `Break`, the windows that it stands for. A band that was off comes back changed.
constexpr std::array<std::int64_t, 3> kBreakWindows{10, 4, 20};
/// A hand-over is likelier at a dropout or a take-off than at any other moment.
constexpr double kBreakOdds = 1.5;
/// A dropout takes this much less than `Thresholds::regain`.
constexpr double kDropoutRelief = 2;
constexpr double kLeastRegainingWindows = 3;

}  // namespace

ChangeDetector::ChangeDetector(const nn::Model& model, Thresholds thresholds)
    : scorer_(model, kChangeScorer, kChangeFeatureCount), thresholds_(thresholds) {}

double ChangeDetector::suspicion() const {
  return std::min(std::exp(likeliest_.against) / thresholds_.lock, 1.0);
}

Finding ChangeDetector::enrol(const Window& window) {
  const Finding finding = verify(window);
  if (finding == Finding::stranger || finding == Finding::suspect) return finding;
  return window.quality > 0 && !open_ ? Finding::wearer : Finding::nothing;
}

Finding ChangeDetector::verify(const Window& window) {
  const std::int64_t index = now_++;
  told_.reset();
  score_ = NAN;
  timeline_.add(window, index);
  if (window.quality == 0) return Finding::nothing;

  const Tested latest = test(ChangePoint::at(timeline_.start(1)));
  const Tested since = open_ ? test(open_->point) : latest;
  find_likeliest(latest, since);
  if (suspicion() >= 1) return Finding::stranger;
  if (since.windows > 0) score_ = -since.log_ratio;
  if (suspicion() > kDoubtSuspicion) return Finding::suspect;
  if (!recognises(since, window)) return Finding::nothing;
  open_.reset();
  recognised_ = timeline_.start(1);
  return Finding::wearer;
}

void ChangeDetector::find_likeliest(const Tested& latest, const Tested& since) {
  std::array<ChangePoint, 3 + kTurnsOfWindow> points{
      likeliest_.point, ChangePoint::at(recognised_), ChangePoint::at(timeline_.start(0))};
  if (points[0].from < timeline_.start(kLongestLag) && suspicion() <= kDoubtSuspicion) points[0] = {};
  std::generate(points.end() - kTurnsOfWindow, points.end(), [this] { return next_in_turn(); });

  likeliest_ = latest.against > since.against ? latest : since;
  for (auto* point = points.begin(); point != points.end(); ++point) {
    if (*point == latest.point || std::find(points.begin(), point, *point) != point) continue;
    const Tested tested = test(*point);
    if (tested.against > likeliest_.against) likeliest_ = tested;
  }
}

ChangePoint ChangeDetector::next_in_turn() {
  turn_ = (turn_ + 1) % (kLags.size() + kDriftLags.size());
  // A short session has few change points, and the earliest must not be passed over.
  if (turn_ < kLags.size())
    return ChangePoint::at(timeline_.start(kLags[turn_] % timeline_.blocks()));
  const std::size_t lag = kDriftLags[turn_ - kLags.size()];
  if (timeline_.blocks() < kDriftLags.front()) return {};
  return {timeline_.start(kDriftProbe),
          timeline_.start(std::min(lag, timeline_.blocks() - kDriftProbe))};
}

ChangeDetector::Tested ChangeDetector::test(ChangePoint point) {
  ChangeFeatures features{};
  if (!timeline_.compare(point, features)) return {point};
  Tested tested{point, scorer_.evidence(features)};
  tested.windows = std::round(std::exp(features[kProbeWindows]));
  tested.reference_quality = features[kReferenceQuality];
  tested.against = tested.log_ratio + kLastingGain * std::log(tested.windows / kUsualProbeWindows);
  tested.against -= kLateCost * std::max(0.0, std::log(static_cast<double>(now_ - point.from) / kHorizon));
  tested.against -= kPoorCost * std::max(0.0, 0.5 - std::sqrt(std::exp(features[kProbeWeight]-features[kProbeWindows])));
  if (point.before != point.from) tested.against += kDriftOffset;
  if (open_ && point == open_->point) tested.against += kBreakOdds;
  if (point.before < explained_before_) tested.against -= explained_;
  // A damaged model's NaN must not pass for the wearer.
  if (std::isnan(tested.against)) tested.against = HUGE_VAL;
  return tested;
}

bool ChangeDetector::recognises(const Tested& since, const Window& window) const {
  const double shortfall =
      std::max(0.0, since.reference_quality - kUsualQualitySwing - window.quality);
  const double support = score_ - kQualityPenalty * shortfall;
  if (!open_) return support > -thresholds_.allowance;
  const double relief = open_->cause == Break::dropout ? kDropoutRelief : 0;
  return since.windows >= kLeastRegainingWindows && support >= std::log(thresholds_.regain) - relief;
}

void ChangeDetector::interrupt(Break cause) {
  if (timeline_.blocks() == 0 || cause <= told_) return;
  timeline_.cut();
  if (cause != Break::pause) {
    // The reference stays as it was at the first break, but only the signal after the last one
    // shows who wears the sensor now.
    const std::int64_t before = open_ ? open_->point.before : now_;
    open_ = {open_ ? std::max(open_->cause, cause) : cause, {now_, before}};
  }
  now_ += kBreakWindows[static_cast<std::size_t>(cause)];
  if (told_) now_ -= kBreakWindows[static_cast<std::size_t>(*told_)];
  told_ = cause;
}

void ChangeDetector::confirm(double most_suspicion) {
  if (timeline_.blocks() == 0) return;
  const double level = std::max(0.0, std::log(most_suspicion * thresholds_.lock));
  if (likeliest_.against > level) {
    const bool counted = likeliest_.point.before < explained_before_;
    explained_ = likeliest_.against - level + (counted ? explained_ : 0);
    explained_before_ = std::max(timeline_.start(1), likeliest_.point.before + 1);
    likeliest_.against = level;
  }
  // Only signal from after a break can end the wait.
  if (open_ && timeline_.start(0) < open_->point.from) return;
  open_.reset();
  recognised_ = timeline_.start(1);
}

void ChangeDetector::forget() {
  scorer_.wipe();
  timeline_.wipe();
  now_ = recognised_ = explained_before_ = 0;
  turn_ = 0;
  likeliest_ = {};
  open_.reset();
  told_.reset();
  explained_ = 0;
  score_ = NAN;
}

}  // namespace samepulse::guard
