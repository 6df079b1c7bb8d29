#pragma once

#include "core/camera/gradients.hpp"
#include "core/camera/picture.hpp"

namespace samepulse::camera {

using Squares = WipedVector<Square>;
using Levels = WipedVector<std::uint8_t>;

/// Takes cells of brightness from 0 to 1 to whole levels from 0 to 255.
Levels levels_of(std::span<const float> cells);

/// Slides a model's window over a picture, at sizes a sixth apart. It measures as dlib does, whose
/// model it takes.
class FaceDetector : public Wiped {
 public:
  /// Narrower faces, in cells, are mostly missed.
  static constexpr double kSmallestFace = 64;

  /// `model` must outlive it.
  explicit FaceDetector(const FaceModel& model) : model_(model) {}

  /// The faces in rows of `columns` cells, the surest first.
  Squares find(const Levels& levels, std::size_t columns);

 private:
  [[nodiscard]] bool overlap(Rectangle first, Rectangle second) const;

  const FaceModel& model_;
  /// The levels, at the size being searched.
  WipedVector<float> cells_;
  Gradients gradients_;
};

}  // namespace samepulse::camera
