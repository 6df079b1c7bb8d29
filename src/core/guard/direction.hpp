#pragma once

#include <cstdint>

#include "core/guard/window.hpp"

namespace samepulse::guard {

/// Where an embedding points, in a quarter of the memory. A cosine of two is right to about 0.001.
struct Direction {
  std::array<std::int8_t, kEmbeddingSize> bytes{};
  float inverse_length = 0;

  /// Returns what the bytes must be multiplied by to give the embedding.
  float point_along(const Embedding& embedding) {
    float highest = 1e-9F;
    for (const float value : embedding) highest = std::max(highest, std::abs(value));
    const float gain = INT8_MAX / highest;
    for (std::size_t i = 0; i < kEmbeddingSize; ++i)
      bytes[i] = static_cast<std::int8_t>(embedding[i] * gain + std::copysign(0.5F, embedding[i]));
    inverse_length = 1 / std::sqrt(std::max(dot(*this), 1.0F));
    return highest / INT8_MAX;
  }

  [[nodiscard]] float dot(const Direction& other) const {
    std::int32_t sum = 0;
    for (std::size_t i = 0; i < kEmbeddingSize; ++i) sum += bytes[i] * other.bytes[i];
    return static_cast<float>(sum);
  }

  [[nodiscard]] float cosine(const Direction& other) const {
    return dot(other) * inverse_length * other.inverse_length;
  }
};

}  // namespace samepulse::guard
