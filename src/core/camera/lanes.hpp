// Vectors for the work on pictures. A source that names itself in HWY_TARGET_INCLUDE and includes
// this is compiled once for each instruction set, so this has no guard.
//
// Only `MulAdd` fuses a multiply with an add. Without it, every processor gives the same bits.

// A face's rows are too short to gain from more than eight lanes.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstddef>

#include "core/camera/most_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace samepulse::camera::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

inline constexpr hn::CappedTag<float, kMostLanes> kTag;
inline constexpr size_t kLanes = hn::MaxLanes(kTag);
using Vector = decltype(hn::Zero(kTag));

HWY_INLINE Vector all(float value) {
  return hn::Set(kTag, value);
}
HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(kTag, from);
}
HWY_INLINE void store(Vector vector, float* to) {
  hn::StoreU(vector, kTag, to);
}

}  // namespace samepulse::camera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
