#include "core/nn/fixed_products.hpp"

#include <cstring>

// Highway compiles this file once for each instruction set.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_WANT_AVX3_DL
#define HWY_TARGET_INCLUDE "core/nn/fixed_products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace samepulse::nn::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

void convolve(const FixedLayer& layer, const std::int16_t* input, std::size_t steps,
              std::int16_t* output) {
  convolve_plainly(layer, input, steps, output);
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

constexpr hn::CappedTag<std::int32_t, kFixedOutputs> kSums;
constexpr hn::Repartition<std::int16_t, decltype(kSums)> kShorts;
constexpr hn::Rebind<float, decltype(kSums)> kFloats;
constexpr hn::Rebind<std::int16_t, decltype(kSums)> kResults;
constexpr size_t kLanes = hn::MaxLanes(kSums);
using Sums = decltype(hn::Zero(kSums));
using Shorts = decltype(hn::Zero(kShorts));

/// Two taps' weights for a vector of outputs, each output's side by side.
HWY_INLINE Shorts load_pairs(const std::int8_t* first, const std::int8_t* second) {
  constexpr hn::Rebind<std::int8_t, decltype(kSums)> kBytes;
  const auto even = hn::LoadU(kBytes, first);
  const auto odd = hn::LoadU(kBytes, second);
  constexpr hn::Twice<decltype(kBytes)> kPairs;
#if HWY_MAX_BYTES == 64
  return hn::PromoteTo(kShorts, hn::Combine(kPairs, hn::InterleaveUpper(kBytes, even, odd),
                                            hn::InterleaveLower(kBytes, even, odd)));
#else
  return hn::PromoteTo(kShorts, hn::InterleaveLower(kPairs, hn::ZeroExtendVector(kPairs, even),
                                                    hn::ZeroExtendVector(kPairs, odd)));
#endif
}

HWY_INLINE void add_pair(Shorts inputs, Shorts weights, Sums (&sums)[2]) {
#if HWY_TARGET == HWY_AVX3_DL
  // Highway 1.0 checks that the processor has it, but doesn't let the compiler use it.
  asm("vpdpwssd %2, %1, %0" : "+v"(sums[0].raw) : "v"(weights.raw), "v"(inputs.raw));
#else
  sums[0] = hn::ReorderWidenMulAccumulate(kSums, inputs, weights, sums[0], sums[1]);
#endif
}

/// So many vectors of outputs for four steps, whose sums stay in registers. It takes the taps in
/// pairs, which one instruction multiplies and adds.
template <size_t kVectors>
HWY_INLINE void convolve_block(const FixedLayer& layer, size_t first, const std::int16_t* input,
                               std::int16_t* output) {
  const size_t outputs = layer.bias.size();
  // No std::array, whose constructor is compiled outside the target and so fails on Arm.
  Sums sums[kVectors * kFixedSteps][2];
#pragma GCC unroll 16
  for (auto& both : sums) both[0] = both[1] = hn::Zero(kSums);
  for (size_t row = first; row < layer.weights.size(); row += 2 * outputs, input += 2) {
#pragma GCC unroll 4
    for (size_t v = 0; v < kVectors; ++v) {
      const std::int8_t* const taps = &layer.weights[row + v * kLanes];
      const Shorts weights = load_pairs(taps, taps + outputs);
#pragma GCC unroll 4
      for (size_t step = 0; step < kFixedSteps; ++step) {
        std::int32_t both = 0;
        std::memcpy(&both, input + step * layer.hop, sizeof both);
        add_pair(hn::BitCast(kShorts, hn::Set(kSums, both)), weights, sums[v * kFixedSteps + step]);
      }
    }
  }
#pragma GCC unroll 4
  for (size_t v = 0; v < kVectors; ++v, first += kLanes) {
    const auto scale = hn::LoadU(kFloats, &layer.scales[first]);
    const auto bias = hn::LoadU(kFloats, &layer.bias[first]) * hn::Set(kFloats, kFixedUnit) +
                      hn::Set(kFloats, 0.5F);
#pragma GCC unroll 4
    for (size_t step = 0; step < kFixedSteps; ++step) {
      const auto& both = sums[v * kFixedSteps + step];
      const auto sum = hn::RearrangeToOddPlusEven(both[0], both[1]);
      const auto value = hn::Clamp(hn::ConvertTo(kFloats, sum) * scale + bias, hn::Zero(kFloats),
                                   hn::Set(kFloats, kFixedMost));
      hn::StoreU(hn::DemoteTo(kResults, hn::ConvertTo(kSums, value)), kResults,
                 output + step * outputs + first);
    }
  }
}

/// Takes such blocks from output `first` on while they fit, and gives the first output left.
template <size_t kVectors>
HWY_INLINE size_t convolve_blocks(const FixedLayer& layer, size_t first, const std::int16_t* input,
                                  size_t steps, std::int16_t* output) {
  const size_t outputs = layer.bias.size();
  for (; first + kVectors * kLanes <= outputs; first += kVectors * kLanes) {
    for (size_t step = 0; step < steps; step += kFixedSteps)
      convolve_block<kVectors>(layer, first, input + step * layer.hop, output + step * outputs);
  }
  return first;
}

void convolve(const FixedLayer& layer, const std::int16_t* input, size_t steps,
              std::int16_t* output) {
  size_t first = 0;
  // Vectors that wide come with twice the registers.
  constexpr bool kIsWide = kLanes == kFixedOutputs;
  if constexpr (kIsWide) {
    first = convolve_blocks<4>(layer, first, input, steps, output);
    first = convolve_blocks<3>(layer, first, input, steps, output);
  }
  first = convolve_blocks<2>(layer, first, input, steps, output);
  if constexpr (kIsWide) convolve_blocks<1>(layer, first, input, steps, output);
}

#endif

}  // namespace
}  // namespace samepulse::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::nn {

HWY_EXPORT(convolve);
void convolve(const FixedLayer& layer, const std::int16_t* input, std::size_t steps,
              std::int16_t* output) {
  HWY_DYNAMIC_DISPATCH(convolve)(layer, input, steps, output);
}

}  // namespace samepulse::nn
#endif
