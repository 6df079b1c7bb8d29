#include "core/camera/face_finder.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::camera {
namespace {

/// The cells along the picture's shorter side, for a glance and for closer looks.
constexpr double kGlanceCells = 240;
constexpr std::array kCloseLookCells{480.0, 720.0};
constexpr double kCloseLookEveryS = 1;

/// The cells across a face whose size is known.
constexpr double kKnownFaceCells = 1.4 * FaceDetector::kSmallestFace;

/// Bounds the work on pictures of any shape.
constexpr double kMaxCells = 720.0 * 1280;

/// Enlarging more than this only finds faces in noise.
constexpr double kMaxCellsPerPixel = 2;

}  // namespace

FaceFinder::FaceFinder(std::unique_ptr<FaceDetector> detector) : detector_(std::move(detector)) {}

Squares FaceFinder::anywhere(const Picture& picture) {
  const double shorter = std::min(picture.width, picture.height);
  Squares faces = faces_in(take(picture, picture.whole(), kGlanceCells / shorter));
  if (!faces.empty()) return faces;
  if (last_close_look_s_ && picture.time_s < *last_close_look_s_ + kCloseLookEveryS) return {};
  last_close_look_s_ = picture.time_s;
  for (const double cells : kCloseLookCells) {
    faces = faces_in(take(picture, picture.whole(), cells / shorter));
    if (!faces.empty() || cells / shorter >= kMaxCellsPerPixel) break;
  }
  return faces;
}

FaceFinder::Snapshot FaceFinder::surroundings(const Picture& picture, Square face) {
  return take(picture, picture.whole(), kKnownFaceCells / face.side);
}

std::optional<Square> FaceFinder::near(const Picture& picture, Square face) {
  const Square around{face.centre_x, face.centre_y, 1.6 * face.side};
  for (const Square& found :
       faces_in(take(picture, around.rectangle(), kKnownFaceCells / face.side))) {
    if (coincide(found, face)) return found;
  }
  return std::nullopt;
}

FaceFinder::Snapshot FaceFinder::take(const Picture& picture, Rectangle area,
                                      double cells_per_pixel) {
  cells_per_pixel = std::min(
      {cells_per_pixel, kMaxCellsPerPixel, std::sqrt(kMaxCells / (area.width * area.height))});
  const auto columns = static_cast<std::size_t>(std::lround(area.width * cells_per_pixel));
  const auto rows = static_cast<std::size_t>(std::lround(area.height * cells_per_pixel));
  if (static_cast<double>(std::min(columns, rows)) < FaceDetector::kSmallestFace) return {};
  cells_.resize(columns * rows);
  sample_brightness(picture, area, columns, cells_);
  return {area, cells_per_pixel, columns, levels_of(cells_)};
}

Squares FaceFinder::faces_in(const Snapshot& snapshot) {
  const auto& [area, cells_per_pixel, columns, levels] = snapshot;
  if (levels.empty()) return {};
  Squares faces = detector_->find(levels, columns);
  for (Square& face : faces) {
    face = {area.left + face.centre_x / cells_per_pixel, area.top + face.centre_y / cells_per_pixel,
            face.side / cells_per_pixel};
  }
  std::ranges::sort(faces, std::greater{}, &Square::side);
  return faces;
}

bool coincide(Square first, Square second) {
  const auto [smaller, larger] = std::minmax(first.side, second.side);
  const double distance =
      std::hypot(first.centre_x - second.centre_x, first.centre_y - second.centre_y);
  return distance < 0.4 * larger && larger < 1.8 * smaller;
}

}  // namespace samepulse::camera
