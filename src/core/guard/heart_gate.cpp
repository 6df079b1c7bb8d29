#include "core/guard/heart_gate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::guard {
namespace {

/// In log odds. More would keep paced and anaesthetised hearts from enrolling.
constexpr float kLeastMean = -0.8F;
/// Or a machine could finish an enrolment on the credit of a heart that began it.
constexpr float kMostCredit = 1;
/// Nor on that heart's signs: they may add only this to the window's own log odds.
constexpr float kMostFromHistory = 0.5F;
/// A heart that is hard to tell stays above this debt.
constexpr float kMachinesDebt = 6;
constexpr float kMostOfOne = 10;
/// What is left of the sum after each window.
constexpr float kMemory = 0.98F;
/// The same for the means of the signs.
constexpr float kSignsMemory = 0.9F;

}  // namespace

std::span<const float> LifeHistory::add(const signal::LifeSigns& signs) {
  const bool is_first = windows_ == 0;
  windows_ = kSignsMemory * windows_ + 1;
  for (std::size_t i = 0; i < kSigns; ++i) {
    const float change = std::abs(signs[i] - std::exchange(features_[i], signs[i]));
    float& mean = features_[kSigns + i];
    float& usual_change = features_[2 * kSigns + i];
    mean += (signs[i] - mean) / windows_;
    if (!is_first) usual_change += (change - usual_change) / windows_;
  }
  features_.back() = std::log(windows_);
  return features_;
}

void LifeHistory::wipe() {
  features_.fill(0);
  windows_ = 0;
}

HeartGate::HeartGate(const nn::Model& model)
    : scorer_(model, kHeartScorer, LifeHistory::kFeatureCount) {}

bool HeartGate::passes(const signal::LifeSigns& signs, float quality) {
  const float alone = scorer_.evidence(LifeHistory().add(signs)) + kMostFromHistory;
  const float with_history = scorer_.evidence(history_.add(signs));
  const float evidence = std::clamp(std::min(alone, with_history), -kMostOfOne, kMostOfOne);
  credit_ = std::min(kMemory * credit_ + quality * (evidence - kLeastMean), kMostCredit);
  return credit_ > 0;
}

bool HeartGate::sees_machine() const {
  return credit_ < -kMachinesDebt;
}

void HeartGate::reset() {
  scorer_.wipe();
  history_.wipe();
  credit_ = 0;
}

}  // namespace samepulse::guard
