#pragma once

#include <span>

#include "core/camera/face_model.hpp"
#include "core/camera/most_lanes.hpp"
#include "core/camera/wiped.hpp"

namespace samepulse::camera {

/// Histograms of oriented gradients (Felzenszwalb, Girshick, McAllester and Ramanan, 2010): 31
/// features for each block of a grey picture, but for the blocks along its edge.
class Gradients {
 public:
  static constexpr std::size_t kFeatures = 31;
  /// In cells of the picture.
  static constexpr std::size_t kBlockSide = 8;
  /// The blocks of zeros above and to the left of the features, where a window may reach.
  static constexpr std::size_t kMargin = 4;

  /// Takes rows of `columns` whole levels, from 0 to 255. Both sides are of three blocks or more.
  void measure(std::span<const float> cells, std::size_t columns);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// The zeros between two rows are the margin of both.
  [[nodiscard]] std::size_t stride() const { return columns_ + FaceModel::kWindow - 1 - kMargin; }
  /// Rows that each begin with `kMargin` zeros. A window's width and a vector may be read beyond
  /// the last.
  [[nodiscard]] const float* feature(std::size_t index) const {
    return &features_[index * plane_size()];
  }
  /// From one feature to the next.
  [[nodiscard]] std::size_t plane_size() const {
    return rows_ * stride() + FaceModel::kWindow + kMostLanes;
  }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  WipedVector<float> histograms_;
  WipedVector<float> features_;
};

}  // namespace samepulse::camera
