#include "core/camera/face_detector.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::camera {
namespace {

using std::size_t;
using Taps = std::array<float, FaceModel::kWindow>;

constexpr size_t shrunk(size_t length) {
  return length * 5 / 6;
}

/// Rounds down. Unlike `std::floor`, it is one instruction on every processor.
float whole(float level) {
  return static_cast<float>(static_cast<int>(level));
}

/// Filters values that lie `step` apart.
template <bool kAdds>
void filter(const float* __restrict values, size_t step, Taps taps, size_t count,
            float* __restrict sums) {
  for (size_t i = 0; i < count; ++i) {
    float sum = kAdds ? sums[i] : 0;
#pragma GCC unroll 10
    for (size_t tap = 0; tap < FaceModel::kWindow; ++tap) sum += taps[tap] * values[i + tap * step];
    sums[i] = sum;
  }
}

/// Where a cell of the smaller picture lies in the larger. Their first and last cells coincide.
struct Between {
  size_t first;
  float along;

  Between(size_t cell, size_t length) {
    const double place =
        static_cast<double>(cell * (length - 1)) / static_cast<double>(shrunk(length) - 1);
    first = std::min(static_cast<size_t>(place), length - 2);
    along = static_cast<float>(place - static_cast<double>(first));
  }
};

/// The whole picture's cell at the centre of a block of the window.
double cell_at(size_t block, int shrinkings) {
  constexpr double kSide = Gradients::kBlockSide;
  double cell = (static_cast<double>(block + 1) - Gradients::kMargin + 0.5) * kSide + 1;
  for (int i = 0; i < shrinkings; ++i) cell = cell * 1.2 + 0.3;
  return std::round(cell);
}

}  // namespace

Squares FaceDetector::find(std::span<const float> cells, size_t columns) {
  cells_.resize(cells.size());
  std::ranges::transform(cells, cells_.begin(), [](float cell) {
    return static_cast<float>(std::clamp(static_cast<int>(cell * 255), 0, 255));
  });
  columns_ = columns;
  candidates_.clear();
  const auto holds_a_face = [this] {
    return static_cast<double>(std::min(columns_, cells_.size() / columns_)) >= kSmallestFace;
  };
  for (int shrinkings = 0; holds_a_face(); ++shrinkings, shrink()) {
    gradients_.measure(cells_, columns_);
    for (const FaceModel::Pose& pose : model_.poses) {
      score(pose);
      collect(pose, shrinkings);
    }
  }

  std::ranges::sort(candidates_, std::greater{}, &Candidate::margin);
  WipedVector<Rectangle> kept;
  Squares faces;
  for (const auto& [box, margin] : candidates_) {
    if (std::ranges::any_of(kept, [&](Rectangle surer) { return overlap(surer, box); })) continue;
    kept.push_back(box);
    faces.push_back(
        {box.left + box.width / 2, box.top + box.height / 2, (box.width + box.height) / 2});
  }
  return faces;
}

void FaceDetector::score(const FaceModel::Pose& pose) {
  const size_t stride = gradients_.stride();
  const size_t count = gradients_.rows() * stride;
  halfway_.assign(count + (FaceModel::kWindow - 1) * stride, 0);
  scores_.assign(count, 0);
  for (const FaceModel::Term& term : pose.terms) {
    filter<false>(gradients_.feature(term.feature), 1, term.across, count,
                  &halfway_[Gradients::kMargin * stride]);
    filter<true>(halfway_.data(), stride, term.down, count, scores_.data());
  }
}

void FaceDetector::collect(const FaceModel::Pose& pose, int shrinkings) {
  const auto length = [=](size_t first) {
    return cell_at(first + FaceModel::kWindow - 1, shrinkings) - cell_at(first, shrinkings) + 1;
  };
  for (size_t y = 0; y < gradients_.rows(); ++y) {
    for (size_t x = 0; x < gradients_.columns(); ++x) {
      const float margin = scores_[y * gradients_.stride() + x] - pose.threshold;
      if (margin < 0) continue;
      candidates_.push_back(
          {{cell_at(x, shrinkings), cell_at(y, shrinkings), length(x), length(y)}, margin});
    }
  }
}

void FaceDetector::shrink() {
  const size_t rows = cells_.size() / columns_;
  WipedVector<Between> across;
  across.reserve(shrunk(columns_));
  for (size_t x = 0; x < shrunk(columns_); ++x) across.emplace_back(x, columns_);
  halfway_.resize(columns_);
  float* __restrict line = halfway_.data();
  // In place: a row is written no further on than the first that it is made from.
  float* target = cells_.data();
  for (size_t y = 0; y < shrunk(rows); ++y) {
    const Between down(y, rows);
    const float* above = &cells_[down.first * columns_];
    const float* below = above + columns_;
    for (size_t x = 0; x < columns_; ++x) line[x] = above[x] + down.along * (below[x] - above[x]);
    for (const auto& [first, along] : across)
      *target++ = whole(line[first] + along * (line[first + 1] - line[first]) + 0.5F);
  }
  columns_ = across.size();
  cells_.resize(shrunk(rows) * columns_);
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
