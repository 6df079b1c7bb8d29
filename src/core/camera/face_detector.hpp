#pragma once

#include "core/camera/gradients.hpp"
#include "core/camera/picture.hpp"

namespace samepulse::camera {

using Squares = WipedVector<Square>;

/// Slides a model's window over a picture, at sizes a sixth apart. It measures as dlib does, whose
/// model it takes.
class FaceDetector : public Wiped {
 public:
  /// Narrower faces, in cells, are mostly missed.
  static constexpr double kSmallestFace = 64;

  /// `model` must outlive it.
  explicit FaceDetector(const FaceModel& model) : model_(model) {}

  /// The faces in rows of `columns` cells of brightness from 0 to 1, the surest first.
  Squares find(std::span<const float> cells, std::size_t columns);

 private:
  struct Candidate {
    Rectangle box;
    /// How far its score is above the threshold.
    float margin;
  };

  void score(const FaceModel::Pose& pose);
  void collect(const FaceModel::Pose& pose, int shrinkings);
  /// Makes `cells_` a sixth smaller each way.
  void shrink();
  [[nodiscard]] bool overlap(Rectangle first, Rectangle second) const;

  const FaceModel& model_;
  /// Whole levels from 0 to 255.
  WipedVector<float> cells_;
  std::size_t columns_ = 0;
  Gradients gradients_;
  WipedVector<float> halfway_;
  WipedVector<float> scores_;
  WipedVector<Candidate> candidates_;
};

}  // namespace samepulse::camera
