#include "core/guard/distances.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

// Highway compiles this file once for each instruction set.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_TARGET_INCLUDE "core/guard/distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace samepulse::guard::distances::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

constexpr hn::CappedTag<float, kRowStep / 2> kTag;
constexpr hn::RebindToSigned<decltype(kTag)> kCountTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);

void measure(std::span<const float> point, const float* points, size_t stride,
             std::span<float> row) {
  const auto largest = hn::Set(kTag, FLT_MAX);
  for (size_t i = 0; i < row.size(); i += 2 * kLanes) {
    auto square = hn::Zero(kTag);
    auto other_square = square;
    for (size_t d = 0; d < point.size(); ++d) {
      const auto place = hn::Set(kTag, point[d]);
      const auto difference = place - hn::LoadU(kTag, points + d * stride + i);
      const auto other_difference = place - hn::LoadU(kTag, points + d * stride + i + kLanes);
      square += difference * difference;
      other_square += other_difference * other_difference;
    }
    hn::StoreU(hn::IfThenElse(square < largest, hn::Sqrt(square), largest), kTag, &row[i]);
    hn::StoreU(hn::IfThenElse(other_square < largest, hn::Sqrt(other_square), largest), kTag,
               &row[i + kLanes]);
  }
}

/// Counts in lanes. A true lane of a mask is −1.
struct Counter {
  template <typename Mask>
  HWY_INLINE void add(Mask mask) {
    counts -= hn::BitCast(kCountTag, hn::VecFromMask(kTag, mask));
  }
  [[nodiscard]] HWY_INLINE unsigned total() const {
    return static_cast<unsigned>(hn::GetLane(hn::SumOfLanes(kCountTag, counts)));
  }

  decltype(hn::Zero(kCountTag)) counts;
};

/// Distances sort as their bits do. Less the radius's, and wrapped round, the nearest beyond it is
/// the least, the farthest within it is the greatest, and those within have the top bit set.
Split split(std::span<const float> row, float radius) {
  constexpr hn::RebindToUnsigned<decltype(kTag)> kBitsTag;
  const std::uint32_t just_beyond = std::bit_cast<std::uint32_t>(radius) + 1;
  const auto offset = hn::Set(kBitsTag, 0 - just_beyond);
  auto greatest = hn::Zero(kBitsTag);
  auto least = hn::Not(greatest);
  auto within = greatest;
#pragma GCC unroll 4
  for (size_t i = 0; i < row.size(); i += kLanes) {
    const auto bits = offset + hn::BitCast(kBitsTag, hn::LoadU(kTag, &row[i]));
    least = hn::Min(least, bits);
    greatest = hn::Max(greatest, bits);
    within += hn::ShiftRight<31>(bits);
  }
  const unsigned count = hn::GetLane(hn::SumOfLanes(kBitsTag, within));
  const auto farthest = hn::GetLane(hn::MaxOfLanes(kBitsTag, greatest)) + just_beyond;
  const auto nearest = hn::GetLane(hn::MinOfLanes(kBitsTag, least)) + just_beyond;
  return {count, count > 0 ? std::bit_cast<float>(farthest) : 0,
          count < row.size() ? std::bit_cast<float>(nearest) : HUGE_VALF};
}

Total add_greater(std::span<const float> row, float radius, const float* first,
                  const float* second) {
  const auto limit = hn::Set(kTag, radius);
  auto sum = hn::Zero(kTag);
  auto other_sum = sum;
  Counter within{hn::Zero(kCountTag)};
  for (size_t i = 0; i < row.size(); i += 2 * kLanes) {
    const size_t j = i + kLanes;
    const auto inside = hn::LoadU(kTag, &row[i]) <= limit;
    const auto other_inside = hn::LoadU(kTag, &row[j]) <= limit;
    within.add(inside);
    within.add(other_inside);
    sum += hn::IfThenElseZero(inside,
                              hn::Max(hn::LoadU(kTag, first + i), hn::LoadU(kTag, second + i)));
    other_sum += hn::IfThenElseZero(
        other_inside, hn::Max(hn::LoadU(kTag, first + j), hn::LoadU(kTag, second + j)));
  }
  return {within.total(), hn::GetLane(hn::SumOfLanes(kTag, sum + other_sum))};
}

}  // namespace
}  // namespace samepulse::guard::distances::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::guard::distances {

HWY_EXPORT(measure);
void measure(std::span<const float> point, const float* points, std::size_t stride,
             std::span<float> row) {
  HWY_DYNAMIC_DISPATCH(measure)(point, points, stride, row);
}

HWY_EXPORT(split);
Split split(std::span<const float> row, float radius) {
  return HWY_DYNAMIC_DISPATCH(split)(row, radius);
}

HWY_EXPORT(add_greater);
Total add_greater(std::span<const float> row, float radius, const float* first,
                  const float* second) {
  return HWY_DYNAMIC_DISPATCH(add_greater)(row, radius, first, second);
}

}  // namespace samepulse::guard::distances
#endif
