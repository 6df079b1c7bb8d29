#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/camera/crop.hpp"

namespace samepulse::camera {

/// In the pixels of the upright picture.
struct Rectangle {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;
};

struct Square {
  double centre_x = 0;
  double centre_y = 0;
  double side = 0;

  [[nodiscard]] Rectangle rectangle() const {
    return {centre_x - side / 2, centre_y - side / 2, side, side};
  }
};

/// A decoded frame as it is stored. Only the parts that are sampled get turned and converted.
struct Picture {
  struct Plane {
    const std::uint8_t* data = nullptr;
    std::ptrdiff_t stride_bytes = 0;
    int width = 0;
    int height = 0;
    /// Samples from one pixel to the next.
    int step = 1;
  };

  /// Y, Cb and Cr in a plane each, or three colours side by side in the first plane, of 8 bits and
  /// full range.
  enum class Colours { ycbcr, rgb, bgr };

  /// How to stand the picture up: swap the axes first, then mirror.
  struct Orientation {
    bool transposed = false;
    bool mirror_x = false;
    bool mirror_y = false;
  };

  double time_s = 0;
  /// The upright size.
  double width = 0;
  double height = 0;
  Orientation orientation;
  std::array<Plane, 3> planes;
  /// Samples of more than 8 bits take two bytes.
  int bits = 8;
  bool full_range = false;
  /// The shares of red and blue in Y. These are BT.601's.
  float red_share = 0.299F;
  float blue_share = 0.114F;
  Colours colours = Colours::ycbcr;

  [[nodiscard]] float green_share() const { return 1 - red_share - blue_share; }
  [[nodiscard]] Rectangle whole() const { return {0, 0, width, height}; }
};

/// Averages an area's brightness, from 0 to 1, into rows of `columns` cells. Pixels count by the
/// share that a cell covers. Beyond the picture, its edge goes on.
void sample_brightness(const Picture& picture, Rectangle area, std::size_t columns,
                       std::span<float> cells);

/// The same in colour.
camera::Crop sample_crop(const Picture& picture, Rectangle area);

}  // namespace samepulse::camera
