#pragma once

#include <cstdint>
#include <span>

namespace samepulse::nn {

/// Adds each input times its row of `weights` to `bias`, and multiplies negative sums by `leak`,
/// from 0 to 1. The result is the same with every instruction set.
void add_products(std::span<const float> inputs, std::span<const float> weights,
                  std::span<const float> bias, float leak, std::span<float> sums);

/// The same for 8-bit weights, with a scale for each row.
void add_products(std::span<const float> inputs, std::span<const std::int8_t> weights,
                  std::span<const float> scales, std::span<const float> bias, float leak,
                  std::span<float> sums);

}  // namespace samepulse::nn
