#include "core/guard/standard_recogniser.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

/// Once a doubt has cleared, the template learns from this far back in it.
constexpr std::int64_t kKeptWindows = 32;
/// So many of the enrolled windows must pass the pulse check too.
constexpr std::size_t kCheckedWindows = 3;
constexpr auto kCheckedSamples = static_cast<std::size_t>(6.5 * Encoder::kRateHz);
constexpr std::size_t kRecentSamples = signal::Liveness::kPiece;
/// What is left of the mean liveness after each window.
constexpr double kLivenessMemory = 0.6;
constexpr double kLively = 1.9;
constexpr float kLeastLearnedEvidence = -2.5F;
/// Enrolment waits this many windows for good ones, and then takes any that hold a pulse.
constexpr std::int64_t kChoosyWindows = 30;

}  // namespace

StandardRecogniser::StandardRecogniser(const nn::Model& model, Thresholds thresholds)
    : encoder_(model),
      gate_(model, encoder_.summary().size()),
      wearer_scorer_(model, kWearerScorer, kFeatureCount),
      evidence_(thresholds),
      seen_(kKeptWindows),
      check_(Encoder::kRateHz, kRecentSamples / Encoder::kRateHz),
      recent_(kRecentSamples),
      checked_samples_(kRecentSamples) {}

Finding StandardRecogniser::push(double value) {
  recent_.push(value);
  auto window = encoder_.push(value);
  if (!window) return Finding::nothing;
  // After a break in the pulse, the next window must show life of its own.
  if (lacks_pulse_) liveness_ = std::min(liveness_, signal::Liveness::kAlive);
  lacks_pulse_ = !gate_.passes(encoder_.summary(), window->quality) || !is_alive();
  if (lacks_pulse_) window->quality = 0;
  reading_ = {window->quality};
  return is_enrolled() ? verify(*window) : enrol(*window);
}

bool StandardRecogniser::is_enrolled() const {
  return template_.size() >= kEnrolledWindows && checked_ >= kCheckedWindows;
}

/// Fewer, early in a stretch.
signal::Values StandardRecogniser::latest(std::size_t count) {
  const auto samples =
      std::span(checked_samples_).first(std::min(count, static_cast<std::size_t>(recent_.count())));
  recent_.copy(recent_.count() - std::ssize(samples), samples);
  return samples;
}

bool StandardRecogniser::looks_like_pulse() {
  return check_.judge(latest(kCheckedSamples)).plausible();
}

/// The mean rides out the odd window in which noise hides a heart, or passes for one.
bool StandardRecogniser::is_alive() {
  // Neighbours share three quarters of their signal, so a lively pulse is asked every other time.
  if (liveness_ > kLively && seen_.count() % 2 == 0) return true;
  liveness_ = std::lerp(check_.liveness(latest(kRecentSamples)), liveness_, kLivenessMemory);
  if (liveness_ >= signal::Liveness::kAlive) return true;
  // The windows in quarantine may hold the machine's first seconds.
  unlearned_ = seen_.count();
  return false;
}

Finding StandardRecogniser::enrol(const Window& window) {
  const bool choosy = seen_.count() < kChoosyWindows;
  if (choosy ? window.quality >= kLearnedQuality : window.quality > 0) {
    template_.learn(window, seen_.count());
    if (looks_like_pulse()) ++checked_;
  }
  seen_.push({window});
  if (!is_enrolled()) return Finding::nothing;
  pulse_size_ = template_.pulse_size();
  return Finding::enrolled;
}

Finding StandardRecogniser::verify(const Window& window) {
  if (window.quality == 0) {
    seen_.push({window});
    evidence_.pass();
    return Finding::nothing;
  }
  Probe probe{window, {}, seen_.count()};
  blend(window, probe.smooth);
  const auto first = std::max(stretch_start_, probe.index + 1 - std::int64_t{kSmoothWindows});
  for (std::int64_t i = first; i < probe.index; ++i) blend(seen_[i].window, probe.smooth);

  const Features features = template_.compare(probe);
  const float log_ratio = wearer_scorer_.evidence(features);
  reading_.score = log_ratio;
  seen_.push({window, features[kNearFew],
              window.quality >= kLearnedQuality && log_ratio > kLeastLearnedEvidence});
  const Finding finding = evidence_.add(log_ratio, window.quality, features[kUsualQuality]);
  if (finding == Finding::wearer && evidence_.sure()) learn_cleared();
  return finding;
}

void StandardRecogniser::learn_cleared() {
  unlearned_ = std::max(unlearned_, seen_.count() - kKeptWindows);
  for (; unlearned_ < seen_.count() - kQuarantineWindows; ++unlearned_) {
    const Seen seen = seen_[unlearned_];
    if (!seen.worth_learning) continue;
    template_.learn(seen.window, unlearned_);
    template_.note_closeness(seen.closeness);
  }
  pulse_size_ = template_.pulse_size();
}

void StandardRecogniser::interrupt(Break /*cause*/) {
  reading_ = {};
  encoder_.reset();
  gate_.reset();
  evidence_.hole();
  recent_.clear();
  lacks_pulse_ = true;
  stretch_start_ = unlearned_ = seen_.count();
}

void StandardRecogniser::confirm(double most_suspicion) {
  evidence_.lower_to(most_suspicion);
  if (is_enrolled() && evidence_.sure()) learn_cleared();
}

void StandardRecogniser::forget() {
  reading_ = {};
  encoder_.reset();
  gate_.reset();
  wearer_scorer_.wipe();
  check_.wipe();
  checked_ = 0;
  liveness_ = signal::Liveness::kAlive;
  recent_.clear();
  std::ranges::fill(checked_samples_, 0);
  template_.wipe();
  evidence_.reset();
  seen_.clear();
  stretch_start_ = unlearned_ = 0;
  pulse_size_ = 0;
  lacks_pulse_ = true;
}

}  // namespace samepulse::guard
