#include "core/guard/template.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace samepulse::guard {
namespace {

using Vector = Eigen::Matrix<float, kCodeSize, 1>;

constexpr std::size_t kFew = 6;
/// What is left of a mean after each glimpse: memories of about 16 s and 100 s.
constexpr float kLatestMemory = 0.88F;
constexpr float kUsualMemory = 0.98F;
/// The size follows a weakening pulse quickly, or that would be taken for a flat line.
constexpr float kShrinkStep = 0.25F;
/// Steps through the places that aren't anchors in a scattered order, and reaches them all.
constexpr std::size_t kScatter = 151;

Eigen::Map<const Vector> vector(const Code& code) {
  return Eigen::Map<const Vector>(code.data());
}

float closeness(float cosine) {
  return -std::log(std::max(1 - cosine, 0.0F) + 0.02F);
}

/// The highest cosine, and the mean of the highest few.
std::pair<float, float> nearest(const std::vector<Code>& codes, const Vector& direction) {
  std::array<float, kFew> best{};
  best.fill(-1);
  for (const Code& code : codes) {
    float cosine = vector(code).dot(direction);
    if (cosine <= best.back()) continue;
    for (float& kept : best) {
      if (cosine > kept) std::swap(cosine, kept);
    }
  }
  const auto count = static_cast<Eigen::Index>(std::min(kFew, codes.size()));
  return {best.front(), Eigen::Map<const Eigen::VectorXf>(best.data(), count).mean()};
}

}  // namespace

void blend(const Glimpse& glimpse, Code& smooth) {
  const float weight = glimpse.quality * glimpse.quality / kSmoothGlimpses;
  Eigen::Map<Vector>(smooth.data()) += weight * vector(glimpse.code);
}

Bank::Bank() {
  codes_.reserve(kCapacity);
}

double Bank::pulse_size() const {
  return codes_.empty() ? 0 : std::exp(habits_.log_size);
}

Clues Bank::compare(const Probe& probe) const {
  const Vector code = vector(probe.glimpse.code);
  const Vector smooth = vector(probe.smooth).normalized();
  const Vector latest = vector(habits_.latest).normalized();
  const auto [best, few] = nearest(codes_, code);
  const float usual = habits_.closeness / habits_.closeness_weight;
  const float variance = habits_.closeness_squared / habits_.closeness_weight - usual * usual;

  Clues clues{};
  clues[kQuality] = probe.glimpse.quality;
  clues[kNearest] = closeness(best);
  clues[kNearFew] = closeness(few);
  clues[kNearLatest] = closeness(code.dot(latest));
  clues[kSmoothNearFew] = closeness(nearest(codes_, smooth).second);
  clues[kSmoothNearLatest] = closeness(smooth.dot(latest));
  clues[kSmoothLength] = vector(probe.smooth).norm();
  clues[kUsualCloseness] = usual;
  clues[kUsualSpread] = std::sqrt(std::max(variance, 0.0F));
  clues[kUsualQuality] = habits_.quality;
  clues[kAge] = std::log1p(static_cast<float>(probe.index - habits_.learned_index));
  clues[kKnown] = std::log(static_cast<float>(codes_.size()));
  return clues;
}

void Bank::learn(const Glimpse& glimpse, std::int64_t index) {
  const std::size_t learned = ++habits_.learned;
  if (codes_.size() < kCapacity) {
    codes_.push_back(glimpse.code);
  } else if (learned % 2 == 0) {
    // Neighbours overlap, so a full bank takes every other, and spans twice the time.
    codes_[kAnchors + learned / 2 * kScatter % (kCapacity - kAnchors)] = glimpse.code;
  }
  Eigen::Map<Vector>(habits_.latest.data()) =
      kLatestMemory * vector(habits_.latest) +
      glimpse.quality * glimpse.quality * vector(glimpse.code);
  const float step = std::max(1 / static_cast<float>(learned), 1 - kUsualMemory);
  habits_.quality += step * (glimpse.quality - habits_.quality);
  const float growth = std::log(glimpse.size) - habits_.log_size;
  habits_.log_size += (growth < 0 ? std::max(step, kShrinkStep) : step) * growth;
  habits_.learned_index = index;
}

void Bank::note_closeness(float closeness) {
  habits_.closeness = kUsualMemory * habits_.closeness + closeness;
  habits_.closeness_squared = kUsualMemory * habits_.closeness_squared + closeness * closeness;
  habits_.closeness_weight = kUsualMemory * habits_.closeness_weight + 1;
}

void Bank::wipe() {
  std::ranges::fill(codes_, Code{});
  codes_.clear();
  habits_ = {};
}

}  // namespace samepulse::guard
