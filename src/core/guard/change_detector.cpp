#include "core/guard/change_detector.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace samepulse::guard {
namespace {

/// As many as a guard's memory has room for.
constexpr std::size_t kBlocks = 212;

/// Change points that take turns, in blocks before the last.
constexpr std::array<std::size_t, 10> kLags{2, 3, 4, 6, 9, 13, 19, 28, 42, 60};
constexpr std::size_t kTurnsOfWindow = 3;
constexpr std::size_t kLongestLag = 128;
/// A slow drift has no change point, so the latest blocks also meet what lies this far back. An
/// owner drifts too, so that counts for less in poor signal.
constexpr std::array<std::size_t, 3> kDriftLags{30, 60, 120};
constexpr std::size_t kDriftProbe = 8;
constexpr double kDriftCost = 1;

/// A wearer has many more short stretches than long ones in which to look odd. So a change gains
/// this for each e-fold of its windows, and loses again once it is older than the horizon.
constexpr double kLastingGain = 0.8;
constexpr double kShortProbe = 15;
constexpr double kUsualProbe = 20;
constexpr double kHorizon = 90;
constexpr double kLateCost = 4;

/// No window counts for more than these, in either sum.
constexpr double kMostAgainst = 9;
constexpr double kMostFor = 3;
/// In the CUSUM it counts for less still. A new posture can look very odd for a while, and a
/// stranger looks a little odd for good.
constexpr double kMostSummed = 1.5;
/// Windows that are poorer than this get less of the allowance, so that bad signal isn't a way to
/// stay unlocked.
constexpr double kClearQuality = 0.5;
/// While the signal stays as clean as this, a wearer changes little, and loses this much of it.
constexpr double kSteadyQuality = 0.57;
constexpr double kSteadyCut = 0.9;
constexpr double kSureBelow = 1;
/// The best of many change points is often this high for an owner.
constexpr double kUsualLikeliest = 3.1;
/// What is left of the fading sum after each window. More catches faint strangers, but plain ones
/// later.
constexpr double kLastingMemory = 0.92;

/// What came before a longer time with no pulse, in windows, doesn't help to recognise what
/// follows.
constexpr std::int64_t kLongestAbsence = 4;
constexpr double kLeastSupport = 0.5;
/// To recognise, signal far poorer than the wearer's usual pays a penalty, or a stranger could hide
/// in motion. It may fall by this share.
constexpr double kSwingShare = 0.2;
constexpr double kQualityPenalty = 20;

/// For each `Break`, the windows that it stands for. A band that was off comes back changed.
constexpr std::array<std::int64_t, 3> kBreakWindows{10, 4, 20};
/// A light that pauses gives fewer windows, which overlap less, so each counts for more.
constexpr double kHighestPace = 3;
constexpr double kPaceGain = 1;
/// Log odds: a hand-over is likelier at a dropout or a take-off.
constexpr double kBreakOdds = 2.5;
/// After a break the odds that are needed hold for so many windows, and are higher in proportion
/// for fewer, where a stranger is more often lucky.
constexpr double kRegainingWindows = 15;
/// Log odds less after a dropout, which leaves next to no time for a hand-over.
constexpr double kDropoutRelief = 1.5;
/// After a take-off they rise for a poor template, which strangers match more often.
constexpr double kPoorRegain = 1.5;
constexpr double kPoorQuality = 0.37;
constexpr double kLeastRegainingWindows = 3;

/// A review, of the enrolment or of a fade, holds the fading sum up, by so much for each unit of
/// its log odds beyond what an owner's often are.
constexpr double kReviewGain = 25;
constexpr double kUsualEnrolment = -0.6;
constexpr double kUsualFade = 3.5;

/// The skin gives an owner a second chance to look odd, so its ratio loses this much.
constexpr double kSkinCost = 0.6;

/// Only a witness with less suspicion than this lets the template learn a change.
constexpr double kConfirmedBelow = 0.15;

/// In a float, since a double's would take firmware 5 kB of flash.
double log_of(double value) {
  return std::log(static_cast<float>(value));
}

/// What a window adds to a sum. At no pace can it lock alone.
double step(double log_ratio, double pace) {
  return std::min(pace * std::clamp(log_ratio, -kMostFor, kMostAgainst), 2 * kMostAgainst);
}

}  // namespace

ChangeDetector::ChangeDetector(const nn::Model& model, Thresholds thresholds)
    : scorer_(model, kChangeScorer, kChangeFeatureCount),
      skin_scorer_(Scorer::if_in(model, kSkinScorer, kSkinFeatureCount)),
      enrolment_scorer_(Scorer::if_in(model, kEnrolmentScorer, kEnrolmentFeatureCount)),
      fade_scorer_(Scorer::if_in(model, kFadeScorer, kFadeFeatureCount)),
      thresholds_(thresholds),
      timeline_(kBlocks) {}

double ChangeDetector::suspicion() const {
  return std::min((cusum_ + lasting_) / thresholds_.lock, 1.0);
}

Finding ChangeDetector::enrol(const Window& window) {
  const Finding finding = verify(window);
  if (finding == Finding::stranger || finding == Finding::suspect) return finding;
  if (window.quality == 0) return Finding::nothing;
  // An unbroken enrolment needs no recognition, which its few windows may never give.
  if (open_ && regains(test(open_->point), window)) close_break();
  return open_ ? Finding::nothing : Finding::wearer;
}

Finding ChangeDetector::verify(const Window& window) {
  if (window.quality > 0 && now_ - std::exchange(last_pulse_, now_) > kLongestAbsence) {
    timeline_.cut();
    stretch_start_ = now_;
  }
  skin_.add(window.conductance, now_);
  timeline_.add(window, now_++);
  told_.reset();
  ++burst_;
  score_ = NAN;
  if (window.quality == 0) return Finding::nothing;
  // The first window after a login is the owner's.
  if (timeline_.blocks() == 1) template_end_ = now_;

  const std::int64_t from = std::max(timeline_.start(1), stretch_start_);
  const Tested latest = test({from, std::min(from, template_end_)});
  const Tested since = open_ ? test(open_->point) : latest;
  find_likeliest(open_ || from <= template_end_ ? since : Tested{});
  gather(latest, window);
  review();
  if (since.windows > 0) score_ = std::clamp(-since.log_ratio, -kMostAgainst, kMostFor);

  if (since.windows > 0) is_sure_ = false;
  if (suspicion() >= 1) return Finding::stranger;
  if (suspicion() > kDoubtSuspicion) return Finding::suspect;
  // Both, or causing a dropout would make it easier.
  if (!is_alike(since, window) || (open_ && !regains(since, window))) return Finding::nothing;
  close_break();
  is_sure_ = cusum_ <= kSureBelow;
  if (is_sure_) template_end_ = timeline_.start(0);
  return Finding::wearer;
}

/// Whoever wore it before or between take-offs, unrecognised, must not be learned with the wearer.
void ChangeDetector::close_break() {
  if (open_ && open_->cause == Break::take_off) timeline_.leave_out(open_->point);
  open_.reset();
}

ChangeDetector::Tested ChangeDetector::test(ChangePoint point) {
  ChangeFeatures features{};
  if (!timeline_.compare(point, features)) return {point};
  Tested tested{point, with_skin(point, scorer_.evidence(features))};
  // A damaged model's NaN must not pass for the wearer.
  if (!std::isfinite(tested.log_ratio)) tested.log_ratio = kMostAgainst;
  tested.windows = std::round(std::exp(features[kProbeWindows]));
  tested.reference_quality = features[kReferenceQuality];
  tested.probe_quality = std::exp((features[kProbeWeight] - features[kProbeWindows]) / 2);

  const auto age = static_cast<double>(now_ - point.from);
  tested.against = tested.log_ratio +
                   kLastingGain * log_of(std::max(tested.windows, kShortProbe) / kUsualProbe) +
                   kPaceGain * log_of(pace()) - kLateCost * log_of(std::max(age / kHorizon, 1.0));
  if (open_ && point == open_->point) {
    tested.against += kBreakOdds;
  } else if (point.before != point.from && tested.reference_quality < kClearQuality) {
    tested.against -= kDriftCost;
  }
  return tested;
}

/// It never speaks for the wearer, or a channel that is broken or faked would excuse a stranger.
double ChangeDetector::with_skin(ChangePoint point, float shape_ratio) {
  SkinFeatures features{};
  if (!skin_scorer_ || !skin_.compare(point, shape_ratio, features)) return shape_ratio;
  return std::max<double>(shape_ratio, skin_scorer_->evidence(features) - kSkinCost);
}

ChangePoint ChangeDetector::next_in_turn() {
  turn_ = (turn_ + 1) % (kLags.size() + kDriftLags.size());
  const std::size_t blocks = timeline_.blocks();
  // Lags that a young session lacks go to the change points that it has.
  if (turn_ < kLags.size()) return ChangePoint::at(timeline_.start(kLags[turn_] % blocks));
  if (blocks < kDriftLags.front()) return {};
  const std::size_t lag = std::min(kDriftLags[turn_ - kLags.size()], blocks - kDriftProbe);
  return {timeline_.start(kDriftProbe), timeline_.start(lag)};
}

void ChangeDetector::find_likeliest(const Tested& known) {
  std::array<ChangePoint, 3 + kTurnsOfWindow> points{
      likeliest_.point, ChangePoint::at(template_end_), ChangePoint::at(timeline_.start(0))};
  if (points[0].from < timeline_.start(kLongestLag)) points[0] = {};
  std::generate(points.end() - kTurnsOfWindow, points.end(), [this] { return next_in_turn(); });

  likeliest_ = known;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points[i].before < confirmed_) continue;
    if (points[i] == known.point || std::ranges::count(std::span(points).first(i), points[i]) > 0)
      continue;
    const Tested tested = test(points[i]);
    if (tested.against > likeliest_.against) likeliest_ = tested;
  }
}

void ChangeDetector::gather(const Tested& latest, const Window& window) {
  const double cleanness = std::min<double>(latest.reference_quality, window.quality);
  const double given = allowance(window.quality, cleanness);
  if (latest.windows > 0) {
    const double against = std::min(latest.log_ratio - given, kMostSummed);
    cusum_ = std::max(0.0, cusum_ + step(against, pace()));
  }
  if (likeliest_.windows > 0) {
    const double against = likeliest_.against - kUsualLikeliest;
    lasting_ =
        std::max(0.0, std::exp(static_cast<float>(log_of(kLastingMemory) * pace())) * lasting_ +
                          step(against, pace()));
  }
}

/// A witness that has confirmed the wearer since knows better.
void ChangeDetector::review() {
  EnrolmentFeatures enrolment{};
  if (enrolment_scorer_ && confirmed_ == 0 && timeline_.review_enrolment(enrolment))
    hold_up(kReviewGain * (enrolment_scorer_->evidence(enrolment) - kUsualEnrolment));
  FadeFeatures fade{};
  const auto point = fade_scorer_ ? timeline_.review_fade(fade) : std::nullopt;
  if (point && point->from >= confirmed_)
    hold_up(kReviewGain * (fade_scorer_->evidence(fade) - kUsualFade));
}

void ChangeDetector::hold_up(double against) {
  // Against the sum's fading, it takes odds that last. A damaged model's overflow locks.
  const double most = lasting_ + step(kMostAgainst, pace());
  lasting_ = std::isfinite(against) ? std::clamp(against, lasting_, most) : thresholds_.lock;
}

double ChangeDetector::allowance(double quality, double steady_quality) const {
  const double steadiness =
      std::clamp((steady_quality - kClearQuality) / (kSteadyQuality - kClearQuality), 0.0, 1.0);
  return thresholds_.allowance * std::min(quality / kClearQuality, 1.0) *
         (1 - kSteadyCut * steadiness);
}

/// How many windows each one stands for, where the light pauses.
double ChangeDetector::pace() const {
  constexpr auto kPause = static_cast<double>(kBreakWindows.front());
  return std::min(1 + kPause / std::max({burst_, last_burst_, 1.0}), kHighestPace);
}

double ChangeDetector::Tested::support(const Window& window) const {
  const double shortfall = std::max(
      0.0, (1 - kSwingShare) * reference_quality - std::min<double>(window.quality, probe_quality));
  return -log_ratio - kQualityPenalty * shortfall;
}

bool ChangeDetector::is_alike(const Tested& tested, const Window& window) const {
  return tested.windows > 0 &&
         tested.support(window) + allowance(window.quality, tested.reference_quality) >
             kLeastSupport;
}

bool ChangeDetector::regains(const Tested& tested, const Window& window) const {
  if (tested.windows < kLeastRegainingWindows) return false;
  double needed = log_of(thresholds_.regain * std::max(kRegainingWindows / tested.windows, 1.0));
  if (open_->cause == Break::dropout) {
    needed -= kDropoutRelief;
  } else {
    needed += kPoorRegain * std::max(0.0, kPoorQuality - tested.reference_quality);
  }
  return tested.support(window) >= needed;
}

void ChangeDetector::interrupt(Break cause) {
  if (timeline_.blocks() == 0 || cause <= told_) return;
  timeline_.cut();
  // Electrodes that were off the skin take minutes to settle.
  if (cause == Break::take_off) skin_.wipe();
  if (cause == Break::pause) {
    last_burst_ = std::exchange(burst_, 0);
  } else {
    // The reference stays as it was at the first break, but only the signal after the last one
    // shows who wears the sensor now.
    const std::int64_t cleared = is_sure_ ? now_ : template_end_;
    const std::int64_t before = open_ ? open_->point.before : cleared;
    open_ = {open_ ? std::max(open_->cause, cause) : cause, {now_, before}};
  }
  now_ += kBreakWindows[static_cast<std::size_t>(cause)];
  if (told_) now_ -= kBreakWindows[static_cast<std::size_t>(*told_)];
  told_ = cause;
}

void ChangeDetector::confirm(double most_suspicion) {
  // A witness that doubts as much adds nothing, as when a thief wears both devices.
  if (!open_ && most_suspicion >= suspicion()) return;
  const double most = most_suspicion * thresholds_.lock;
  lasting_ = std::min(lasting_, most);
  cusum_ = std::min(cusum_, most - lasting_);
  const bool heard_since_break = !open_ || timeline_.start(0) >= open_->point.from;
  if (!heard_since_break || most_suspicion > kDoubtSuspicion) return;
  close_break();
  if (most_suspicion > kConfirmedBelow) return;
  confirmed_ = timeline_.start(1);
  template_end_ = std::max(template_end_, confirmed_);
}

void ChangeDetector::forget() {
  scorer_.wipe();
  for (auto* scorer : {&skin_scorer_, &enrolment_scorer_, &fade_scorer_}) {
    if (*scorer) (*scorer)->wipe();
  }
  timeline_.wipe();
  skin_.wipe();
  now_ = template_end_ = last_pulse_ = stretch_start_ = confirmed_ = 0;
  turn_ = 0;
  likeliest_ = {};
  cusum_ = lasting_ = burst_ = 0;
  last_burst_ = HUGE_VAL;
  is_sure_ = true;
  open_.reset();
  told_.reset();
  score_ = NAN;
}

}  // namespace samepulse::guard
