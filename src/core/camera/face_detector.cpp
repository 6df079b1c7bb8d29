#include "core/camera/face_detector.hpp"

#include <algorithm>
#include <cmath>

#include "core/camera/face_windows.hpp"
#include "core/camera/shrink.hpp"

namespace samepulse::camera {
namespace {

using std::size_t;

/// The whole picture's cell at the centre of a block of the window.
double cell_at(size_t block, int shrinkings) {
  constexpr double kSide = Gradients::kBlockSide;
  double cell = (static_cast<double>(block + 1) - Gradients::kMargin + 0.5) * kSide + 1;
  for (int i = 0; i < shrinkings; ++i) cell = cell * 1.2 + 0.3;
  return std::round(cell);
}

Rectangle box_of(const FaceWindow& window, int shrinkings) {
  const auto length = [=](size_t first) {
    return cell_at(first + FaceModel::kWindow - 1, shrinkings) - cell_at(first, shrinkings) + 1;
  };
  return {cell_at(window.column, shrinkings), cell_at(window.row, shrinkings),
          length(window.column), length(window.row)};
}

struct Candidate {
  Rectangle box;
  /// How far its score is above the threshold.
  float margin;
};

}  // namespace

Levels levels_of(std::span<const float> cells) {
  Levels levels(cells.size());
  std::ranges::transform(cells, levels.begin(), [](float cell) {
    return static_cast<std::uint8_t>(std::clamp(static_cast<int>(cell * 255), 0, 255));
  });
  return levels;
}

Squares FaceDetector::find(const Levels& levels, size_t columns) {
  cells_.assign(levels.begin(), levels.end());
  WipedVector<Candidate> candidates;
  const auto holds_a_face = [&] {
    return static_cast<double>(std::min(columns, cells_.size() / columns)) >= kSmallestFace;
  };
  for (int shrinkings = 0; holds_a_face(); ++shrinkings, shrink(cells_, columns)) {
    gradients_.measure(cells_, columns);
    for (const FaceWindow& window : face_windows(gradients_, model_))
      candidates.push_back({box_of(window, shrinkings), window.margin});
  }

  std::ranges::sort(candidates, std::greater{}, &Candidate::margin);
  WipedVector<Rectangle> kept;
  Squares faces;
  for (const auto& [box, margin] : candidates) {
    if (std::ranges::any_of(kept, [&](Rectangle surer) { return overlap(surer, box); })) continue;
    kept.push_back(box);
    faces.push_back(
        {box.left + box.width / 2, box.top + box.height / 2, (box.width + box.height) / 2});
  }
  return faces;
}

bool FaceDetector::overlap(Rectangle first, Rectangle second) const {
  const double width = std::min(first.left + first.width, second.left + second.width) -
                       std::max(first.left, second.left);
  const double height = std::min(first.top + first.height, second.top + second.height) -
                        std::max(first.top, second.top);
  if (width <= 0 || height <= 0) return false;
  const double bounding =
      (first.width + second.width - width) * (first.height + second.height - height);
  const double smaller = std::min(first.width * first.height, second.width * second.height);
  return width * height > std::min(model_.most_overlap * bounding, model_.most_covered * smaller);
}

}  // namespace samepulse::camera
