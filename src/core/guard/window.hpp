#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace samepulse::guard {

inline constexpr std::size_t kEmbeddingSize = 32;
using Embedding = std::array<float, kEmbeddingSize>;

/// −log of the distance between two embeddings.
inline float closeness(float cosine) {
  return -std::log(std::max(1 - cosine, 0.0F) + 0.02F);
}

/// The range of the skin's conductance over 2 s, in µS. NaN unless it conducted all through.
struct Conductance {
  float lowest = NAN;
  float highest = NAN;
};

/// What the encoder makes of about 6 s of signal.
struct Window {
  /// Of length 1. One person's embeddings point the same way.
  Embedding embedding{};
  /// How far the embedding can be relied on: near 0 for noise, and near 1 for a clean fingertip.
  float quality = 0;
  /// The RMS of the band-passed signal, in the sensor's units.
  float size = 0;
  /// The log odds that it is a blend of two hearts, as when one is faded into another.
  float blend = 0;
  /// At its end.
  Conductance conductance{};
};

}  // namespace samepulse::guard
