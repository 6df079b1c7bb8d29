// Behind a ReLU most inputs are zero, and a processor with no vectors gains by passing them over.
#include <algorithm>
#include <array>

#include "core/nn/fixed_products.hpp"

namespace samepulse::nn {
namespace {

/// Sums that are worked on at a time, and the taps that are added to them in one pass.
constexpr std::size_t kMostSums = 6 * kFixedOutputs;
constexpr std::size_t kTaps = 4;

struct Tap {
  std::int32_t input;
  const std::int8_t* weights;
};

void add_taps(std::array<Tap, kTaps> taps, std::span<std::int32_t> sums) {
  for (std::int32_t* sum = sums.data(); sum < sums.data() + sums.size(); sum += kFixedOutputs) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kFixedOutputs; ++i) {
      std::int32_t total = sum[i];
#pragma GCC unroll 4
      for (const Tap& tap : taps) total += tap.input * tap.weights[i];
      sum[i] = total;
    }
#pragma GCC unroll 4
    for (Tap& tap : taps) tap.weights += kFixedOutputs;
  }
}

void sum_step(const FixedLayer& layer, std::size_t first, const std::int16_t* input,
              std::span<std::int32_t> sums) {
  std::ranges::fill(sums, 0);
  std::array<Tap, kTaps> taps;
  std::size_t count = 0;
  for (std::size_t row = first; row < layer.weights.size(); row += layer.bias.size(), ++input) {
    if (*input == 0) continue;
    taps[count] = {*input, &layer.weights[row]};
    if (++count < kTaps) continue;
    add_taps(taps, sums);
    count = 0;
  }
  if (count == 0) return;
  std::fill(taps.begin() + count, taps.end(), Tap{0, layer.weights.data()});
  add_taps(taps, sums);
}

}  // namespace

void convolve_plainly(const FixedLayer& layer, const std::int16_t* input, std::size_t steps,
                      std::int16_t* output) {
  std::array<std::int32_t, kMostSums> sums;
  for (std::size_t step = 0; step < steps; ++step, input += layer.hop) {
    for (std::size_t first = 0; first < layer.bias.size(); first += kMostSums) {
      const std::size_t count = std::min(kMostSums, layer.bias.size() - first);
      sum_step(layer, first, input, std::span(sums).first(count));
      for (std::size_t i = 0; i < count; ++i) {
        const float value = static_cast<float>(sums[i]) * layer.scales[first + i] +
                            (layer.bias[first + i] * kFixedUnit + 0.5F);
        *output++ = static_cast<std::int16_t>(std::min(kFixedMost, std::max(0.0F, value)));
      }
    }
  }
}

}  // namespace samepulse::nn
