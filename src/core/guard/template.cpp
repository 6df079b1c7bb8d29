#include "core/guard/template.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace samepulse::guard {
namespace {

using Vector = Eigen::Matrix<float, kEmbeddingSize, 1>;

constexpr std::size_t kFew = 6;
/// What is left of a mean after each window: memories of about 16 s and 100 s.
constexpr float kLatestMemory = 0.88F;
constexpr float kUsualMemory = 0.98F;
/// Steps through the places that aren't anchors in a scattered order, and reaches them all.
constexpr std::size_t kScatter = 151;

Eigen::Map<const Vector> vector(const Embedding& embedding) {
  return Eigen::Map<const Vector>(embedding.data());
}

/// The highest cosine, and the mean of the highest few.
std::pair<float, float> nearest(const std::vector<Embedding>& embeddings, const Vector& direction) {
  std::array<float, kFew> best{};
  best.fill(-1);
  for (const Embedding& embedding : embeddings) {
    float cosine = vector(embedding).dot(direction);
    if (cosine <= best.back()) continue;
    for (float& kept : best) {
      if (cosine > kept) std::swap(cosine, kept);
    }
  }
  const auto count = static_cast<Eigen::Index>(std::min(kFew, embeddings.size()));
  return {best.front(), Eigen::Map<const Eigen::VectorXf>(best.data(), count).mean()};
}

}  // namespace

void blend(const Window& window, Embedding& smooth) {
  const float weight = window.quality * window.quality / kSmoothWindows;
  Eigen::Map<Vector>(smooth.data()) += weight * vector(window.embedding);
}

Template::Template() {
  embeddings_.reserve(kCapacity);
}

Features Template::compare(const Probe& probe) const {
  const Vector embedding = vector(probe.window.embedding);
  const Vector smooth = vector(probe.smooth).normalized();
  const Vector latest = vector(habits_.latest).normalized();
  const auto [best, few] = nearest(embeddings_, embedding);
  const float usual = habits_.closeness / habits_.closeness_weight;
  const float variance = habits_.closeness_squared / habits_.closeness_weight - usual * usual;

  Features features{};
  features[kQuality] = probe.window.quality;
  features[kNearest] = closeness(best);
  features[kNearFew] = closeness(few);
  features[kNearLatest] = closeness(embedding.dot(latest));
  features[kSmoothNearFew] = closeness(nearest(embeddings_, smooth).second);
  features[kSmoothNearLatest] = closeness(smooth.dot(latest));
  features[kSmoothLength] = vector(probe.smooth).norm();
  features[kUsualCloseness] = usual;
  features[kUsualSpread] = std::sqrt(std::max(variance, 0.0F));
  features[kUsualQuality] = habits_.quality;
  features[kAge] = std::log1p(static_cast<float>(probe.index - habits_.learned_index));
  features[kKnown] = std::log(static_cast<float>(embeddings_.size()));
  return features;
}

void Template::learn(const Window& window, std::int64_t index) {
  const std::size_t learned = ++habits_.learned;
  if (embeddings_.size() < kCapacity) {
    embeddings_.push_back(window.embedding);
  } else if (learned % 2 == 0) {
    // Neighbours overlap, so a full template takes every other, and spans twice the time.
    embeddings_[kAnchors + learned / 2 * kScatter % (kCapacity - kAnchors)] = window.embedding;
  }
  Eigen::Map<Vector>(habits_.latest.data()) =
      kLatestMemory * vector(habits_.latest) +
      window.quality * window.quality * vector(window.embedding);
  const float step = std::max(1 / static_cast<float>(learned), 1 - kUsualMemory);
  habits_.quality += step * (window.quality - habits_.quality);
  habits_.learned_index = index;
}

void Template::note_closeness(float closeness) {
  habits_.closeness = kUsualMemory * habits_.closeness + closeness;
  habits_.closeness_squared = kUsualMemory * habits_.closeness_squared + closeness * closeness;
  habits_.closeness_weight = kUsualMemory * habits_.closeness_weight + 1;
}

void Template::wipe() {
  std::ranges::fill(embeddings_, Embedding{});
  embeddings_.clear();
  habits_ = {};
}

}  // namespace samepulse::guard
