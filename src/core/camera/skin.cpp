#include "core/camera/skin.hpp"

#include <algorithm>
#include <cmath>

#include "core/camera/fading_mean.hpp"

namespace samepulse::camera {
namespace {

constexpr std::size_t kAveragedCrops = 60;

/// A pixel this far from the skin's tone counts for 1/e: in shares of R+G+B, and in log brightness.
constexpr float kHueTolerance = 0.04F;
constexpr float kBrightnessTolerance = 0.5F;

struct Tone {
  float red_share;
  float green_share;
  float log_brightness;
};

Tone tone_of(const float* pixel) {
  const float sum = std::max(pixel[0] + pixel[1] + pixel[2], 1e-3F);
  return {pixel[0] / sum, pixel[1] / sum, std::log(sum)};
}

/// The band across the nose and the cheeks is skin on nearly everyone, whatever its colour.
Tone cheek_tone(const Crop& crop) {
  std::array<float, 3> sum{};
  float count = 0;
  for (std::size_t y = kCropSide / 2 - 1; y < kCropSide * 2 / 3; ++y) {
    for (std::size_t x = kCropSide / 4; x < kCropSide * 3 / 4; ++x) {
      for (std::size_t c = 0; c < 3; ++c) sum[c] += crop[(y * kCropSide + x) * 3 + c];
      ++count;
    }
  }
  for (float& channel : sum) channel /= count;
  return tone_of(sum.data());
}

float likeness(Tone pixel, Tone skin) {
  const float red = (pixel.red_share - skin.red_share) / kHueTolerance;
  const float green = (pixel.green_share - skin.green_share) / kHueTolerance;
  const float brightness = (pixel.log_brightness - skin.log_brightness) / kBrightnessTolerance;
  return std::exp(-(red * red + green * green + brightness * brightness));
}

void add(Rgb& sum, double weight, const float* pixel) {
  sum.red += weight * pixel[0];
  sum.green += weight * pixel[1];
  sum.blue += weight * pixel[2];
}

}  // namespace

std::array<Skin::Half, 2> Skin::measure(const Crop& crop) {
  if (crops_ == 0) usual_ = crop;
  const auto share = static_cast<float>(fading_share(++crops_, kAveragedCrops));
  for (std::size_t i = 0; i < crop.size(); ++i) usual_[i] += share * (crop[i] - usual_[i]);

  const Tone skin = cheek_tone(usual_);
  std::array<Half, 2> halves{};
  for (std::size_t pixel = 0; pixel < kCropPixels; ++pixel) {
    Half& half = halves[pixel % kCropSide < kCropSide / 2 ? 0 : 1];
    const double weight = weights_[pixel] = likeness(tone_of(&usual_[3 * pixel]), skin);
    add(half.now, weight, &crop[3 * pixel]);
    add(half.usual, weight, &usual_[3 * pixel]);
    half.weight += weight;
  }
  return halves;
}

}  // namespace samepulse::camera
