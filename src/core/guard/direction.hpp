#pragma once

#include <cstdint>
#include <limits>

#include "core/guard/window.hpp"

// Where there are vectors, unrolling first would keep GCC from using them.
#ifdef SAMEPULSE_FIRMWARE
#define SAMEPULSE_UNROLL_IF_SCALAR _Pragma("GCC unroll 32")
#else
#define SAMEPULSE_UNROLL_IF_SCALAR
#endif

namespace samepulse::guard {

/// Where an embedding points, in whole numbers. Bytes take a quarter of the memory of floats, and
/// their cosines are right to about 0.001. A product is fastest if one side has 16 bits.
template <typename Whole>
struct Direction {
  std::array<Whole, kEmbeddingSize> values{};
  float inverse_length = 0;

  /// Returns what the values must be multiplied by to give the embedding.
  float point_along(const Embedding& embedding) {
    // The sum of the squares must fit 32 bits.
    constexpr float kMost = std::min<int>(std::numeric_limits<Whole>::max(), 8000);
    float highest = 1e-9F;
    for (const float value : embedding) highest = std::max(highest, std::abs(value));
    const float gain = kMost / highest;
    for (std::size_t i = 0; i < kEmbeddingSize; ++i)
      values[i] = static_cast<Whole>(embedding[i] * gain + std::copysign(0.5F, embedding[i]));
    inverse_length = 1 / std::sqrt(std::max(dot(*this), 1.0F));
    return highest / kMost;
  }

  void add_to(Embedding& __restrict sum, float scale) const {
    SAMEPULSE_UNROLL_IF_SCALAR
    for (std::size_t i = 0; i < kEmbeddingSize; ++i)
      sum[i] += scale * static_cast<float>(values[i]);
  }

  template <typename Other>
  [[nodiscard]] float dot(const Direction<Other>& other) const {
    std::int32_t sum = 0;
    SAMEPULSE_UNROLL_IF_SCALAR
    for (std::size_t i = 0; i < kEmbeddingSize; ++i) sum += values[i] * other.values[i];
    return static_cast<float>(sum);
  }

  [[nodiscard]] float cosine(const Direction<std::int8_t>& other) const {
    return dot(other) * inverse_length * other.inverse_length;
  }
};

}  // namespace samepulse::guard
