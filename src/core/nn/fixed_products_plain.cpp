// Behind a ReLU most inputs are zero, and a processor with no vectors gains by passing them over.
#include <algorithm>
#include <array>
#include <tuple>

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

#ifdef __ARM_FEATURE_SIMD32

/// Four outputs of two taps, whose inputs share a word. GCC 12 finds none of these instructions.
[[gnu::always_inline]] inline void add_two(std::uint32_t inputs, const std::int8_t*& first,
                                           const std::int8_t*& second,
                                           std::array<std::int32_t, 4>& sums) {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t both = 0;
  asm("ldr %[a], [%[first]], #4\n"
      "ldr %[b], [%[second]], #4\n"
      "pkhbt %[both], %[a], %[b], lsl #16\n"
      "pkhtb %[b], %[b], %[a], asr #16\n"
      "sxtb16 %[a], %[both]\n"
      "smlad %0, %[a], %[inputs], %0\n"
      "sxtb16 %[a], %[both], ror #8\n"
      "smlad %1, %[a], %[inputs], %1\n"
      "sxtb16 %[a], %[b]\n"
      "smlad %2, %[a], %[inputs], %2\n"
      "sxtb16 %[a], %[b], ror #8\n"
      "smlad %3, %[a], %[inputs], %3"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]), [first] "+r"(first),
        [second] "+r"(second), [a] "=&r"(a), [b] "=&r"(b), [both] "=&r"(both)
      : [inputs] "r"(inputs));
}

[[gnu::noinline]] void add_taps(const std::array<Tap, kTaps>& taps, std::span<std::int32_t> sums) {
  const auto pair = [&](std::size_t i) {
    return static_cast<std::uint16_t>(taps[i].input) | static_cast<std::uint32_t>(taps[i + 1].input)
                                                           << 16U;
  };
  const std::uint32_t early = pair(0);
  const std::uint32_t late = pair(2);
  auto [a, b, c, d] =
      std::array{taps[0].weights, taps[1].weights, taps[2].weights, taps[3].weights};
  for (std::int32_t* sum = sums.data(); sum != sums.data() + sums.size(); sum += 4) {
    std::array four{sum[0], sum[1], sum[2], sum[3]};
    add_two(early, a, b, four);
    add_two(late, c, d, four);
    std::tie(sum[0], sum[1], sum[2], sum[3]) = std::tuple_cat(four);
  }
}

#else

void add_taps(const std::array<Tap, kTaps>& taps, std::span<std::int32_t> sums) {
  for (const Tap& tap : taps) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += tap.input * tap.weights[i];
  }
}

#endif

void sum_step(const FixedLayer& layer, std::size_t first, const std::int16_t* input,
              std::span<std::int32_t> sums) {
  std::ranges::fill(sums, 0);
  std::array<Tap, kTaps> taps;
  Tap* next = taps.begin();
  const std::size_t outputs = layer.bias.size();
  const std::int16_t* const end = input + layer.weights.size() / outputs;
  for (std::size_t row = first; input != end; row += outputs, ++input) {
    if (*input == 0) continue;
    *next = {*input, &layer.weights[row]};
    if (++next != taps.end()) continue;
    add_taps(taps, sums);
    next = taps.begin();
  }
  if (next == taps.begin()) return;
  std::fill(next, taps.end(), Tap{0, layer.weights.data()});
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
