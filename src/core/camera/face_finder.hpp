#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/camera/picture.hpp"

namespace samepulse::camera {

class FaceDetector {
 public:
  /// Narrower faces, in cells, are mostly missed.
  static constexpr double kSmallestFace = 64;

  virtual ~FaceDetector() = default;

  /// The faces in rows of `columns` cells of brightness from 0 to 1.
  virtual std::vector<Square> find(std::span<const float> cells, std::size_t columns) = 0;
};

/// Runs the detector on no more of a picture, and in no more detail, than is needed.
class FaceFinder {
 public:
  explicit FaceFinder(std::unique_ptr<FaceDetector> detector);

  /// The faces in the whole picture, largest first. Small ones are looked for only once a second,
  /// and only when there is no large one.
  std::vector<Square> anywhere(const Picture& picture);

  /// The faces that are about as large as `face` or larger, largest first.
  std::vector<Square> as_large_as(const Picture& picture, Square face);

  /// The detector's own square for a face that is thought to be at `face`.
  std::optional<Square> near(const Picture& picture, Square face);

 private:
  std::vector<Square> find(const Picture& picture, Rectangle area, double cells_per_pixel);

  std::unique_ptr<FaceDetector> detector_;
  std::vector<float> cells_;
  std::optional<double> last_close_look_s_;
};

/// Whether two squares mark one face.
bool coincide(Square first, Square second);

}  // namespace samepulse::camera
