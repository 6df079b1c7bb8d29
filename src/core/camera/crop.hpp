#pragma once

#include <array>
#include <cstddef>

namespace samepulse::camera {

inline constexpr std::size_t kCropSide = 36;
inline constexpr std::size_t kCropPixels = kCropSide * kCropSide;

/// The rate that the networks were trained at, and that every extractor is fed at.
inline constexpr double kCropRateHz = 30;

/// A face or a fingertip: rows of R, G, B pixels from 0 to 1.
using Crop = std::array<float, kCropPixels * 3>;

struct Rgb {
  double red = 0;
  double green = 0;
  double blue = 0;
};

}  // namespace samepulse::camera
