#pragma once

#include <array>

#include "core/camera/crop.hpp"

namespace samepulse::camera {

/// Weights a face crop's pixels by how much they look like its cheeks.
class Skin {
 public:
  /// Weighted sums over one side of the face.
  struct Half {
    Rgb now;
    /// Over the last two seconds or so.
    Rgb usual;
    double weight = 0;
  };

  /// Takes crops at `kCropRateHz`.
  void watch(const Crop& crop);
  /// The same, and gives the left and the right half.
  std::array<Half, 2> measure(const Crop& crop);

  /// As of the last crop: each pixel's usual colour, and its weight from 0 to 1.
  [[nodiscard]] const Crop& usual() const { return usual_; }
  [[nodiscard]] const std::array<float, kCropPixels>& weights() const { return weights_; }

  void reset() { crops_ = 0; }

 private:
  /// Judging skin on the slow average keeps the pulse and the noise out of the weights.
  Crop usual_{};
  std::array<float, kCropPixels> weights_{};
  std::size_t crops_ = 0;
};

}  // namespace samepulse::camera
