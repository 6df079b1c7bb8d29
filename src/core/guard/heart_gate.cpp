#include "core/guard/heart_gate.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

/// In log odds. More would keep paced and anaesthetised hearts from enrolling.
constexpr float kLeastMean = -0.25F;
/// Or a machine could finish an enrolment on the credit of a heart that began it.
constexpr float kLeastOfOne = -2;
constexpr float kMostOfOne = 10;
/// What is left of the sums after each window.
constexpr float kMemory = 0.98F;

}  // namespace

HeartGate::HeartGate(const nn::Model& model)
    : scorer_(model, kHeartScorer, std::tuple_size_v<signal::LifeSigns>) {}

bool HeartGate::passes(const signal::LifeSigns& signs, float quality) {
  const float evidence = std::clamp(scorer_.evidence(signs), -kMostOfOne, kMostOfOne);
  evidence_ = kMemory * evidence_ + quality * evidence;
  weight_ = kMemory * weight_ + quality;
  return evidence > kLeastOfOne && evidence_ > kLeastMean * weight_;
}

void HeartGate::reset() {
  scorer_.wipe();
  evidence_ = weight_ = 0;
}

}  // namespace samepulse::guard
