#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace samepulse::camera {

/// Linear filters over a window of `Gradients`, one for each pose of a face.
struct FaceModel {
  /// In blocks.
  static constexpr std::size_t kWindow = 10;

  /// A filter is a sum of these, each the outer product of two lines of taps.
  struct Term {
    std::size_t feature;
    std::array<float, kWindow> across;
    std::array<float, kWindow> down;
  };

  struct Pose {
    /// In the order of their features.
    std::span<const Term> terms;
    float threshold;
  };

  std::span<const Pose> poses;
  /// Two boxes mark one face if they share more than this of their bounding box, or of either.
  double most_overlap;
  double most_covered;
};

}  // namespace samepulse::camera

namespace samepulse::embedded {

/// dlib's frontal face model, in the source that `unpack_face_model` writes. The core doesn't link
/// it, and so builds without dlib.
extern const camera::FaceModel kFaceModel;

}  // namespace samepulse::embedded
