#pragma once

#include <memory>
#include <optional>

#include "core/camera/face_detector.hpp"

namespace samepulse::camera {

/// Runs the detector on no more of a picture, and in no more detail, than is needed.
class FaceFinder {
 public:
  /// An area of a picture as the detector takes it, which can be searched later.
  struct Snapshot {
    Rectangle area;
    double cells_per_pixel = 0;
    std::size_t columns = 0;
    /// Empty if the area is too small to hold a face.
    Levels levels{};
  };

  explicit FaceFinder(std::unique_ptr<FaceDetector> detector);

  /// The faces in the whole picture, largest first. Small ones are looked for only once a second,
  /// and only when there is no large one.
  Squares anywhere(const Picture& picture);

  /// The whole picture, in enough detail for faces that are about as large as `face` or larger.
  Snapshot surroundings(const Picture& picture, Square face);

  /// Largest first.
  Squares faces_in(const Snapshot& snapshot);

  /// The detector's own square for a face that is thought to be at `face`.
  std::optional<Square> near(const Picture& picture, Square face);

 private:
  Snapshot take(const Picture& picture, Rectangle area, double cells_per_pixel);

  std::unique_ptr<FaceDetector> detector_;
  WipedVector<float> cells_;
  std::optional<double> last_close_look_s_;
};

/// Whether two squares mark one face.
bool coincide(Square first, Square second);

}  // namespace samepulse::camera
