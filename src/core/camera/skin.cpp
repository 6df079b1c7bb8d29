#include "core/camera/skin.hpp"

#include <algorithm>
#include <cmath>

#include "core/camera/fading_mean.hpp"

#define HWY_TARGET_INCLUDE "core/camera/skin.cpp"
#include "core/camera/lanes.hpp"
// It must follow the choice of the instruction set.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace samepulse::camera::HWY_NAMESPACE {
namespace {

static_assert(kCropPixels % kMostLanes == 0);
using Weights = std::array<float, kCropPixels>;

/// A pixel this far from the skin's tone counts for 1/e: in shares of R+G+B, and in log brightness.
constexpr float kHueTolerance = 0.04F;
constexpr float kBrightnessTolerance = 0.5F;
/// Weights stop falling here, since subnormal numbers are slow.
constexpr float kLeastLogWeight = -50;

/// Of a vector of pixels.
struct Tones {
  Vector red_share;
  Vector green_share;
  Vector log_brightness;
};

HWY_INLINE Tones tones_of(Vector red, Vector green, Vector blue) {
  const Vector sum = hn::Max(red + green + blue, all(1e-3F));
  return {red / sum, green / sum, hn::Log(kTag, sum)};
}

/// The band across the nose and the cheeks is skin on nearly everyone, whatever its colour.
HWY_INLINE Tones cheek_tone(const Crop& crop) {
  std::array<float, 3> sum{};
  float count = 0;
  for (std::size_t y = kCropSide / 2 - 1; y < kCropSide * 2 / 3; ++y) {
    for (std::size_t x = kCropSide / 4; x < kCropSide * 3 / 4; ++x) {
      for (std::size_t c = 0; c < 3; ++c) sum[c] += crop[(y * kCropSide + x) * 3 + c];
      ++count;
    }
  }
  return tones_of(all(sum[0] / count), all(sum[1] / count), all(sum[2] / count));
}

void weigh(const Crop& crop, float share, Crop& usual, Weights& weights) {
  for (size_t i = 0; i < crop.size(); i += kLanes)
    store(load(&usual[i]) + all(share) * (load(&crop[i]) - load(&usual[i])), &usual[i]);
  const Tones skin = cheek_tone(usual);
  // Two short loops overlap their long chains of steps better than one.
  for (size_t i = 0; i < kCropPixels; i += kLanes) {
    Vector colours[3];
    hn::LoadInterleaved3(kTag, &usual[3 * i], colours[0], colours[1], colours[2]);
    const Tones pixel = tones_of(colours[0], colours[1], colours[2]);
    const Vector red = (pixel.red_share - skin.red_share) * all(1 / kHueTolerance);
    const Vector green = (pixel.green_share - skin.green_share) * all(1 / kHueTolerance);
    const Vector brightness =
        (pixel.log_brightness - skin.log_brightness) * all(1 / kBrightnessTolerance);
    store(hn::Neg(red * red + green * green + brightness * brightness), &weights[i]);
  }
  for (size_t i = 0; i < kCropPixels; i += kLanes)
    store(hn::Exp(kTag, hn::Max(load(&weights[i]), all(kLeastLogWeight))), &weights[i]);
}

/// The pulse is a thousandth of the level. Sums of the differences from the usual colour keep it.
Skin::Half add_up_half(const Crop& crop, const Crop& usual, const Weights& weights, size_t left) {
  constexpr size_t kWidth = kCropSide / 2;
  Vector weight_sum = all(0);
  Vector usual_sums[3] = {all(0), all(0), all(0)};
  Vector change_sums[3] = {all(0), all(0), all(0)};
  for (size_t next = 0; next < kWidth; next += kLanes) {
    // The last vector of a row overlaps the one before, where it counts for nothing.
    const size_t x = std::min(next, kWidth - kLanes);
    const auto counted = hn::FirstN(kTag, next - x);
    for (size_t i = left + x; i < kCropPixels; i += kCropSide) {
      const Vector weight = hn::IfThenZeroElse(counted, load(&weights[i]));
      Vector now[3];
      Vector before[3];
      hn::LoadInterleaved3(kTag, &crop[3 * i], now[0], now[1], now[2]);
      hn::LoadInterleaved3(kTag, &usual[3 * i], before[0], before[1], before[2]);
      weight_sum += weight;
      for (size_t c = 0; c < 3; ++c) {
        usual_sums[c] = hn::MulAdd(weight, before[c], usual_sums[c]);
        change_sums[c] = hn::MulAdd(weight, now[c] - before[c], change_sums[c]);
      }
    }
  }
  const auto total = [](Vector sums)
                         HWY_ATTR -> double { return hn::GetLane(hn::SumOfLanes(kTag, sums)); };
  const Rgb level{total(usual_sums[0]), total(usual_sums[1]), total(usual_sums[2])};
  return {{level.red + total(change_sums[0]), level.green + total(change_sums[1]),
           level.blue + total(change_sums[2])},
          level,
          total(weight_sum)};
}

}  // namespace
}  // namespace samepulse::camera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::camera {

HWY_EXPORT(weigh);
void Skin::watch(const Crop& crop) {
  constexpr std::size_t kAveragedCrops = 60;
  if (crops_ == 0) usual_ = crop;
  const auto share = static_cast<float>(fading_share(++crops_, kAveragedCrops));
  HWY_DYNAMIC_DISPATCH(weigh)(crop, share, usual_, weights_);
}

HWY_EXPORT(add_up_half);
std::array<Skin::Half, 2> Skin::measure(const Crop& crop) {
  watch(crop);
  return {HWY_DYNAMIC_DISPATCH(add_up_half)(crop, usual_, weights_, 0),
          HWY_DYNAMIC_DISPATCH(add_up_half)(crop, usual_, weights_, kCropSide / 2)};
}

}  // namespace samepulse::camera
#endif
