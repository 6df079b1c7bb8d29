#pragma once

#include <cstdint>
#include <span>

namespace samepulse::nn {

/// What stands for 1 in an activation, and the most that one holds.
inline constexpr float kFixedUnit = 256;
inline constexpr float kFixedMost = 32767;
/// Steps and outputs come in multiples of these.
inline constexpr std::size_t kFixedSteps = 4;
inline constexpr std::size_t kFixedOutputs = 16;
/// So many products can't overflow their 32-bit sum.
inline constexpr std::size_t kMostFixedTaps = 512;

struct FixedLayer {
  /// As [tap, output], with an even number of taps.
  std::span<const std::int8_t> weights;
  /// For each output.
  std::span<const float> scales;
  std::span<const float> bias;
  /// Values from one step's first tap to the next one's.
  std::size_t hop;
};

/// Writes so many steps of a convolution with a ReLU. The sums are whole numbers, so the result is
/// the same with every instruction set.
void convolve(const FixedLayer& layer, const std::int16_t* input, std::size_t steps,
              std::int16_t* output);

/// The same, with no vectors.
void convolve_plainly(const FixedLayer& layer, const std::int16_t* input, std::size_t steps,
                      std::int16_t* output);

}  // namespace samepulse::nn
