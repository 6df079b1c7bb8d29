#pragma once

#include "core/camera/gradients.hpp"

namespace samepulse::camera {

/// A block at which the window of one of the model's poses sees a face.
struct FaceWindow {
  std::size_t column;
  std::size_t row;
  /// How far its score is above the pose's threshold.
  float margin;
};

/// Scores every pose's window at every block.
WipedVector<FaceWindow> face_windows(const Gradients& gradients, const FaceModel& model);

}  // namespace samepulse::camera
