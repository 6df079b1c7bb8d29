#include "core/camera/fingertip.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace samepulse::camera {
namespace {

/// Of the brightest channel's mean.
constexpr double kDarkestGlow = 0.06;

/// How far a cell may lie from the mean of its neighbours, in shares of the mean light. A finger's
/// glow falls off toward the corners, but smoothly.
constexpr double kMostUsualDetail = 0.025;
constexpr double kMostDetail = 0.15;

}  // namespace

Lens classify_lens(const Crop& whole) {
  std::array<double, 3> means{};
  std::array<double, kCropPixels> light{};
  for (std::size_t i = 0; i < whole.size(); ++i) {
    means[i % 3] += whole[i] / double{kCropPixels};
    light[i / 3] += whole[i];
  }
  if (std::ranges::max(means) < kDarkestGlow) return Lens::dark;

  const auto [red, green, blue] = means;
  double power = 0;
  for (std::size_t y = 1; y + 1 < kCropSide; ++y) {
    for (std::size_t i = y * kCropSide + 1; i + 1 < (y + 1) * kCropSide; ++i) {
      const double around =
          light[i - 1] + light[i + 1] + light[i - kCropSide] + light[i + kCropSide];
      const double detail = (light[i] - around / 4) / (red + green + blue);
      if (std::abs(detail) > kMostDetail) return Lens::open;
      power += detail * detail / double{kCropPixels};
    }
  }
  if (std::sqrt(power) > kMostUsualDetail) return Lens::open;
  return red > 1.5 * std::max(green, blue) ? Lens::red_glow : Lens::other_glow;
}

std::span<const float> Fingertip::push(const Crop& crop) {
  // The sum starts above zero so that a black picture has a logarithm.
  const double light = std::accumulate(crop.begin(), crop.end(), 1e-3);
  if (!first_light_) first_light_ = light;
  value_ = static_cast<float>(std::log(*first_light_ / light));
  return {&value_, 1};
}

std::span<const float> Fingertip::finish() {
  first_light_.reset();
  return {};
}

}  // namespace samepulse::camera
