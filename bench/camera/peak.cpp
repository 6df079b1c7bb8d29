#include <algorithm>
#include <ctime>

#include "camera/benchmarks.hpp"

#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_TARGET_INCLUDE "camera/peak.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace samepulse::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Keeps the multiply-add units full. Gives the operations done.
double spin(int rounds, float factor, float* result) {
  constexpr int kChains = 12;
  const hn::ScalableTag<float> tag;
  decltype(hn::Zero(tag)) sums[kChains];
#pragma GCC unroll 12
  for (int i = 0; i < kChains; ++i) sums[i] = hn::Iota(tag, i);
  const auto step = hn::Set(tag, factor);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (auto& sum : sums) sum = hn::MulAdd(sum, step, step);
  }
#pragma GCC unroll 12
  for (const auto& sum : sums) *result += hn::GetLane(sum);
  return 2.0 * rounds * kChains * static_cast<double>(hn::Lanes(tag));
}

}  // namespace samepulse::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::bench {

HWY_EXPORT(spin);

double peak_flops_per_s() {
  static const double peak = [] {
    double best = 0;
    float result = 0;
    for (int attempt = 0; attempt < 20; ++attempt) {
      const std::clock_t start = std::clock();
      const double flops = HWY_DYNAMIC_DISPATCH(spin)(5'000'000, 0.5F, &result);
      best = std::max(best, flops * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start));
    }
    return best;
  }();
  return peak;
}

}  // namespace samepulse::bench
#endif
