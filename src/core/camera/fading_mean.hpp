#pragma once

#include <algorithm>
#include <cstddef>

namespace samepulse::camera {

/// The share that the `count`th value takes in a running mean. It is the plain mean at first, and
/// then one that forgets over `memory` values.
inline double fading_share(std::size_t count, std::size_t memory) {
  return 1 / static_cast<double>(std::min(count, memory));
}

}  // namespace samepulse::camera
