#include "core/guard/heart_gate.hpp"

#include <algorithm>

namespace samepulse::guard {
namespace {

/// In log odds. More would keep paced and anaesthetised hearts from enrolling.
constexpr float kLeastMean = 0.5F;
constexpr float kMostOfOne = 10;
/// What is left of the sums after each window.
constexpr float kMemory = 0.98F;

}  // namespace

void HeartGate::describe(std::span<const float> summary, const signal::LifeSigns& signs,
                         std::span<float> row) {
  std::ranges::copy(signs, std::ranges::copy(summary, row.begin()).out);
}

HeartGate::HeartGate(const nn::Model& model, std::size_t summary_size)
    : scorer_(model, kHeartScorer, row_size(summary_size)), row_(row_size(summary_size)) {}

void HeartGate::add(std::span<const float> summary, const signal::LifeSigns& signs, float quality) {
  describe(summary, signs, row_);
  const float evidence = std::clamp(scorer_.evidence(row_), -kMostOfOne, kMostOfOne);
  evidence_ = kMemory * evidence_ + quality * evidence;
  weight_ = kMemory * weight_ + quality;
}

bool HeartGate::passes() const {
  return evidence_ > kLeastMean * weight_;
}

void HeartGate::reset() {
  scorer_.wipe();
  signal::wipe(row_);
  evidence_ = weight_ = 0;
}

}  // namespace samepulse::guard
