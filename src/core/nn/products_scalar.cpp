// In place of products.cpp, for processors with no vectors. It adds in the same order.
#include <algorithm>
#include <array>
#include <cstdint>

#include "core/nn/products.hpp"

namespace samepulse::nn {
namespace {

/// So that an input's place fits in a byte.
constexpr std::size_t kChunk = 256;

/// Some inputs, of which only those listed aren't zero.
struct Terms {
  const float* inputs;
  const float* weights;
  std::span<const std::uint8_t> listed;
};

/// Takes blocks of `kSums` sums, which stay in registers, from `done` on while they fit.
template <std::size_t kSums>
std::size_t add_blocks(const Terms& terms, std::span<float> sums, std::size_t done) {
  for (; done + kSums <= sums.size(); done += kSums) {
    std::array<float, kSums> block;
#pragma GCC unroll 24
    for (std::size_t k = 0; k < kSums; ++k) block[k] = sums[done + k];
    for (const std::size_t i : terms.listed) {
      const float input = terms.inputs[i];
      const float* const row = terms.weights + i * sums.size() + done;
#pragma GCC unroll 24
      for (std::size_t k = 0; k < kSums; ++k) block[k] += input * row[k];
    }
#pragma GCC unroll 24
    for (std::size_t k = 0; k < kSums; ++k) sums[done + k] = block[k];
  }
  return done;
}

}  // namespace

void add_products(std::span<const float> inputs, std::span<const float> weights,
                  std::span<const float> bias, float leak, std::span<float> sums) {
  std::copy(bias.begin(), bias.end(), sums.begin());
  for (std::size_t first = 0; first < inputs.size(); first += kChunk) {
    std::array<std::uint8_t, kChunk> places;
    std::size_t listed = 0;
    for (std::size_t i = 0; i < std::min(kChunk, inputs.size() - first); ++i) {
      if (inputs[first + i] != 0) places[listed++] = static_cast<std::uint8_t>(i);
    }
    const Terms terms{&inputs[first], &weights[first * sums.size()],
                      std::span(places).first(listed)};
    add_blocks<1>(terms, sums, add_blocks<8>(terms, sums, add_blocks<24>(terms, sums, 0)));
  }
  for (float& sum : sums) sum = std::max(sum, leak * sum);
}

}  // namespace samepulse::nn
