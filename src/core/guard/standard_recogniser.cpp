#include "core/guard/standard_recogniser.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

/// Once a doubt has cleared, the bank learns from this far back in it.
constexpr std::int64_t kKeptGlimpses = 32;
/// So many of the enrolled glimpses must pass the pulse check too.
constexpr std::size_t kCheckedGlimpses = 3;
constexpr double kCheckedS = 6.5;
constexpr auto kCheckedSamples = static_cast<std::size_t>(kCheckedS * Encoder::kRateHz);
constexpr float kLeastLearnedEvidence = -2.5F;
/// Enrolment waits this many glimpses for good ones, and then takes any that hold a pulse.
constexpr std::int64_t kChoosyGlimpses = 30;

}  // namespace

StandardRecogniser::StandardRecogniser(const nn::Model& model, Thresholds thresholds)
    : encoder_(model),
      gate_(model, encoder_.summary().size()),
      wearer_judge_(model, kWearerJudge, kClueCount),
      evidence_(thresholds),
      seen_(kKeptGlimpses),
      check_(Encoder::kRateHz, kCheckedS),
      recent_(kCheckedSamples),
      window_(kCheckedSamples) {}

Finding StandardRecogniser::push(double value) {
  const bool enrolling = !is_enrolled();
  if (enrolling) recent_.push(value);
  auto glimpse = encoder_.push(value);
  if (!glimpse) return Finding::nothing;
  lacks_pulse_ = !gate_.passes(encoder_.summary(), glimpse->quality);
  if (lacks_pulse_) glimpse->quality = 0;
  return enrolling ? enrol(*glimpse) : verify(*glimpse);
}

bool StandardRecogniser::is_enrolled() const {
  return bank_.size() >= kEnrolledGlimpses && checked_ >= kCheckedGlimpses;
}

bool StandardRecogniser::looks_like_pulse() {
  recent_.copy(recent_.count() - std::ssize(window_), std::span(window_));
  return check_.judge(window_).plausible();
}

Finding StandardRecogniser::enrol(const Glimpse& glimpse) {
  const bool choosy = seen_.count() < kChoosyGlimpses;
  if (choosy ? glimpse.quality >= kLearnedQuality : glimpse.quality > 0) {
    bank_.learn(glimpse, seen_.count());
    if (looks_like_pulse()) ++checked_;
  }
  seen_.push({glimpse});
  if (!is_enrolled()) return Finding::nothing;
  pulse_size_ = bank_.pulse_size();
  return Finding::enrolled;
}

Finding StandardRecogniser::verify(const Glimpse& glimpse) {
  if (glimpse.quality == 0) {
    seen_.push({glimpse});
    evidence_.pass();
    return Finding::nothing;
  }
  Probe probe{glimpse, {}, seen_.count()};
  blend(glimpse, probe.smooth);
  const auto first = std::max(stretch_start_, probe.index + 1 - std::int64_t{kSmoothGlimpses});
  for (std::int64_t i = first; i < probe.index; ++i) blend(seen_[i].glimpse, probe.smooth);

  const Clues clues = bank_.compare(probe);
  const float log_ratio = wearer_judge_.evidence(clues);
  seen_.push({glimpse, clues[kNearFew],
              glimpse.quality >= kLearnedQuality && log_ratio > kLeastLearnedEvidence});
  const Finding finding = evidence_.add(log_ratio, glimpse.quality, clues[kUsualQuality]);
  if (finding == Finding::wearer && evidence_.sure()) learn_cleared();
  return finding;
}

void StandardRecogniser::learn_cleared() {
  unlearned_ = std::max(unlearned_, seen_.count() - kKeptGlimpses);
  for (; unlearned_ < seen_.count() - kQuarantineGlimpses; ++unlearned_) {
    const Seen seen = seen_[unlearned_];
    if (!seen.worth_learning) continue;
    bank_.learn(seen.glimpse, unlearned_);
    bank_.note_closeness(seen.closeness);
  }
  pulse_size_ = bank_.pulse_size();
}

void StandardRecogniser::interrupt() {
  encoder_.reset();
  gate_.reset();
  evidence_.hole();
  lacks_pulse_ = true;
  stretch_start_ = unlearned_ = seen_.count();
}

void StandardRecogniser::forget() {
  encoder_.reset();
  gate_.reset();
  wearer_judge_.wipe();
  check_.wipe();
  checked_ = 0;
  recent_.clear();
  std::ranges::fill(window_, 0);
  bank_.wipe();
  evidence_.reset();
  seen_.clear();
  stretch_start_ = unlearned_ = 0;
  pulse_size_ = 0;
  lacks_pulse_ = true;
}

}  // namespace samepulse::guard
