#include "core/guard/heart_gate.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

/// In log odds. More would keep paced and anaesthetised hearts from enrolling.
constexpr float kLeastMean = -0.35F;
/// Or a machine could finish an enrolment on the credit of a heart that began it.
constexpr float kMostCredit = 1;
constexpr float kMachinesDebt = 2;
constexpr float kMostOfOne = 10;
/// What is left of the sum after each window.
constexpr float kMemory = 0.98F;

}  // namespace

HeartGate::HeartGate(const nn::Model& model)
    : scorer_(model, kHeartScorer, std::tuple_size_v<signal::LifeSigns>) {}

bool HeartGate::passes(const signal::LifeSigns& signs, float quality) {
  const float evidence = std::clamp(scorer_.evidence(signs), -kMostOfOne, kMostOfOne);
  credit_ = std::min(kMemory * credit_ + quality * (evidence - kLeastMean), kMostCredit);
  return credit_ > 0;
}

bool HeartGate::sees_machine() const {
  return credit_ < -kMachinesDebt;
}

void HeartGate::reset() {
  scorer_.wipe();
  credit_ = 0;
}

}  // namespace samepulse::guard
