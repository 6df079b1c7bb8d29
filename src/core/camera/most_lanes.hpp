#pragma once

#include <cstddef>

namespace samepulse::camera {

/// The floats in the widest vector that works on pictures.
inline constexpr std::size_t kMostLanes = 8;

/// Rounds up to whole vectors, so that a loop has no remainder.
constexpr std::size_t in_whole_vectors(std::size_t count) {
  return (count + kMostLanes - 1) / kMostLanes * kMostLanes;
}

}  // namespace samepulse::camera
