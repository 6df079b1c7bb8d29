#include "core/guard/pulse_gate.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::guard {
namespace {

// Set so that under 1% of the windows of the worst noise pass.
constexpr float kLeastQuality = 0.15F;
/// Noise that fools the scorer seldom gets a high quality too, so the two are added.
constexpr float kQualityLogitWeight = 4;
constexpr float kPlainPulse = 2;
constexpr float kMemory = 0.85F;
constexpr float kMostAgainst = 12;
constexpr float kMostFor = 4;
constexpr float kFaintPulseMean = -1.4F;
constexpr float kFaintPulse = -5;

}  // namespace

PulseGate::PulseGate(const nn::Model& model, std::size_t summary_size)
    : scorer_(model, kPulseScorer, summary_size) {}

bool PulseGate::passes(std::span<const float> summary, float quality) {
  const float evidence = scorer_.evidence(summary);
  mean_ = std::lerp(std::clamp(evidence, -kMostAgainst, kMostFor), mean_, kMemory);
  const float logit = std::log(quality) - std::log1p(-quality);
  const bool plain = evidence + kQualityLogitWeight * logit >= kPlainPulse;
  const bool faint = evidence >= kFaintPulse && mean_ >= kFaintPulseMean;
  return quality >= kLeastQuality && (plain || faint);
}

void PulseGate::reset() {
  scorer_.wipe();
  mean_ = kFirstMean;
}

}  // namespace samepulse::guard
