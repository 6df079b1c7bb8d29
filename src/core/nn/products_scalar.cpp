// In place of the files that use Highway, for processors with no vectors. It adds in the same
// order.
#include <algorithm>

#include "core/nn/fixed_products.hpp"
#include "core/nn/products.hpp"

namespace samepulse::nn {
namespace {

template <typename Weight>
void add_rows(std::span<const float> inputs, const Weight* row, auto scale_of,
              std::span<const float> bias, float leak, std::span<float> sums) {
  std::copy(bias.begin(), bias.end(), sums.begin());
  for (std::size_t i = 0; i < inputs.size(); ++i, row += sums.size()) {
    if (inputs[i] == 0) continue;
    const float input = inputs[i] * scale_of(i);
    const Weight* weight = row;
    float* sum = sums.data();
    for (std::size_t eights = sums.size() / 8; eights > 0; --eights) {
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k) *sum++ += input * static_cast<float>(*weight++);
    }
    while (sum != sums.data() + sums.size()) *sum++ += input * static_cast<float>(*weight++);
  }
  for (float& sum : sums) sum = std::max(sum, leak * sum);
}

}  // namespace

void add_products(std::span<const float> inputs, std::span<const float> weights,
                  std::span<const float> bias, float leak, std::span<float> sums) {
  add_rows(inputs, weights.data(), [](std::size_t) { return 1.0F; }, bias, leak, sums);
}

void add_products(std::span<const float> inputs, std::span<const std::int8_t> weights,
                  std::span<const float> scales, std::span<const float> bias, float leak,
                  std::span<float> sums) {
  add_rows(inputs, weights.data(), [=](std::size_t i) { return scales[i]; }, bias, leak, sums);
}

void convolve(const FixedLayer& layer, const std::int16_t* input, std::size_t steps,
              std::int16_t* output) {
  convolve_plainly(layer, input, steps, output);
}

}  // namespace samepulse::nn
