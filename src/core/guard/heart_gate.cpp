#include "core/guard/heart_gate.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

/// In log odds. More would keep paced and anaesthetised hearts from enrolling.
constexpr float kLeastMean = -0.25F;
constexpr float kMostOfOne = 10;
/// What is left of the sums after each window.
constexpr float kMemory = 0.98F;

}  // namespace

HeartGate::HeartGate(const nn::Model& model)
    : scorer_(model, kHeartScorer, std::tuple_size_v<signal::LifeSigns>) {}

void HeartGate::add(const signal::LifeSigns& signs, float quality) {
  const float evidence = std::clamp(scorer_.evidence(signs), -kMostOfOne, kMostOfOne);
  evidence_ = kMemory * evidence_ + quality * evidence;
  weight_ = kMemory * weight_ + quality;
}

bool HeartGate::passes() const {
  return evidence_ > kLeastMean * weight_;
}

void HeartGate::reset() {
  scorer_.wipe();
  evidence_ = weight_ = 0;
}

}  // namespace samepulse::guard
