#pragma once

#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// What one second of a signal's slope is like, whether or not it holds a pulse.
struct Texture {
  /// The slope is taken in so many steps.
  static constexpr std::size_t kSteps = 32;
  static constexpr float kLeastOnBody = 0.6F;

  float log_size = 0;
  /// The correlation of neighbouring steps. A wrist has about 0.8, moving or not, and the noise of
  /// a band on a table at most 0.55.
  float smoothness = 0;
};

/// Of the last `(kSteps + 1) * stride` values, with `stride` of them to a step.
Texture texture_of(Samples values, std::size_t stride);

}  // namespace samepulse::signal
