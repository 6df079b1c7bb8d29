#include "core/nn/fixed_products.hpp"

#include <cstring>

// Highway compiles this file once for each instruction set.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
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

constexpr hn::CappedTag<std::int16_t, kFixedOutputs> kShorts;
constexpr hn::Rebind<std::int8_t, decltype(kShorts)> kBytes;
constexpr hn::Repartition<std::int32_t, decltype(kShorts)> kSums;
constexpr hn::Rebind<float, decltype(kSums)> kFloats;
constexpr hn::Rebind<std::int16_t, decltype(kSums)> kResults;
constexpr size_t kLanes = hn::MaxLanes(kSums);

/// Two vectors of outputs for four steps, whose sums stay in registers. It takes the taps in pairs,
/// which one instruction multiplies and adds.
HWY_INLINE void convolve_block(const FixedLayer& layer, size_t first, const std::int16_t* input,
                               std::int16_t* output) {
  const size_t outputs = layer.bias.size();
  // No std::array, whose constructor is compiled outside the target and so fails on Arm.
  decltype(hn::Zero(kSums)) sums[kFixedSteps][2][2];
#pragma GCC unroll 4
  for (auto& step : sums) step[0][0] = step[0][1] = step[1][0] = step[1][1] = hn::Zero(kSums);
  for (size_t row = first; row < layer.weights.size(); row += 2 * outputs, input += 2) {
    const auto even = hn::LoadU(kBytes, &layer.weights[row]);
    const auto odd = hn::LoadU(kBytes, &layer.weights[row + outputs]);
    const auto low = hn::PromoteTo(kShorts, hn::InterleaveLower(kBytes, even, odd));
    const auto high = hn::PromoteTo(kShorts, hn::InterleaveUpper(kBytes, even, odd));
#pragma GCC unroll 4
    for (size_t step = 0; step < kFixedSteps; ++step) {
      std::int32_t both = 0;
      std::memcpy(&both, input + step * layer.hop, sizeof both);
      const auto pair = hn::BitCast(kShorts, hn::Set(kSums, both));
      auto& [lows, highs] = sums[step];
      lows[0] = hn::ReorderWidenMulAccumulate(kSums, pair, low, lows[0], lows[1]);
      highs[0] = hn::ReorderWidenMulAccumulate(kSums, pair, high, highs[0], highs[1]);
    }
  }
#pragma GCC unroll 2
  for (size_t half = 0; half < 2; ++half, first += kLanes) {
    const auto scale = hn::LoadU(kFloats, &layer.scales[first]);
    const auto bias = hn::LoadU(kFloats, &layer.bias[first]) * hn::Set(kFloats, kFixedUnit) +
                      hn::Set(kFloats, 0.5F);
#pragma GCC unroll 4
    for (size_t step = 0; step < kFixedSteps; ++step) {
      const auto sum = hn::RearrangeToOddPlusEven(sums[step][half][0], sums[step][half][1]);
      const auto value = hn::Clamp(hn::ConvertTo(kFloats, sum) * scale + bias, hn::Zero(kFloats),
                                   hn::Set(kFloats, kFixedMost));
      hn::StoreU(hn::DemoteTo(kResults, hn::ConvertTo(kSums, value)), kResults,
                 output + step * outputs + first);
    }
  }
}

void convolve(const FixedLayer& layer, const std::int16_t* input, size_t steps,
              std::int16_t* output) {
  const size_t outputs = layer.bias.size();
  for (size_t first = 0; first < outputs; first += 2 * kLanes) {
    for (size_t step = 0; step < steps; step += kFixedSteps)
      convolve_block(layer, first, input + step * layer.hop, output + step * outputs);
  }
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
