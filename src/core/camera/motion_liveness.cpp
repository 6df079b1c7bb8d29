#include "core/camera/motion_liveness.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace samepulse::camera {
namespace {

constexpr int kSide = Patch::kSide;
constexpr std::size_t kStride = kSide;

/// About as long as a blink takes.
constexpr double kLookBackS = 0.3;
constexpr Patch::Window kEyes{.left = 4, .top = 4, .right = 28, .bottom = 17};

/// How many times the expected residual an eye must reach.
constexpr double kPlainBlink = 6;
/// Resampling and compression leave this much of the squared slope, and of the brightness.
constexpr double kSlopeError = 0.003;
constexpr double kBrightnessError = 0.002;

/// In cells. Beyond it, `explain_motion` leaves large residuals of its own.
constexpr double kLargestMotion = 0.6;

constexpr double kPoseS = 0.5;
constexpr std::size_t kPoses = 9;
/// In cells. With less motion, a residual is more likely a codec that sharpens a still picture.
constexpr double kSmallestTurn = 0.09;
/// A turn leaves at least this residual, this much more for each cell of motion, and this many
/// times the usual unrest.
constexpr double kTurnResidual = 0.008;
constexpr double kTurnResidualPerCell = 0.03;
constexpr double kTurnOverUnrest = 2.2;

/// Takes out the finest detail, which changes with every fraction of a cell that the face moves.
Patch blurred(Patch patch) {
  const auto blur = [](float before, float cell, float after) {
    return (before + 2 * cell + after) / 4;
  };
  Patch::Cells across;
  for (int y = 0; y < kSide; ++y) {
    const float* row = &patch.cells[y * kStride];
    float* target = &across[y * kStride];
    target[0] = blur(row[0], row[0], row[1]);
    for (int x = 1; x < kSide - 1; ++x) target[x] = blur(row[x - 1], row[x], row[x + 1]);
    target[kSide - 1] = blur(row[kSide - 2], row[kSide - 1], row[kSide - 1]);
  }
  for (int y = 0; y < kSide; ++y) {
    const float* above = &across[std::max(y - 1, 0) * kStride];
    const float* below = &across[std::min(y + 1, kSide - 1) * kStride];
    for (int x = 0; x < kSide; ++x)
      patch.cells[y * kSide + x] = blur(above[x], across[y * kSide + x], below[x]);
  }
  return patch;
}

/// The root mean square, in shares of the brightness.
double relative_residual(const Motion& motion, const Patch& face) {
  std::array<float, kSide> columns{};
  for (int y = 0; y < kSide; ++y) {
    const float* row = &motion.residual[y * kStride];
    for (int x = 0; x < kSide; ++x) columns[x] += row[x] * row[x];
  }
  const double power = std::accumulate(columns.begin(), columns.end(), 0.0);
  return std::sqrt(power / std::max(motion.window.cells(), 1)) / face.brightness();
}

/// The mean over a spot of an eye's size, 5×3 cells, around each cell that has room for one.
Patch::Cells spot_means(const Patch::Cells& cells) {
  constexpr int kEnd = kSide * (kSide - 1);
  Patch::Cells down{};
  for (int i = kSide; i < kEnd; ++i) down[i] = cells[i - kSide] + cells[i] + cells[i + kSide];
  Patch::Cells means{};
  for (int i = kSide; i < kEnd; ++i)
    means[i] = (down[i - 2] + down[i - 1] + down[i] + down[i + 1] + down[i + 2]) * (1.0F / 15);
  return means;
}

/// Whether a spot at the eyes has far more residual than the noise, which is the median spot's, and
/// than the errors explain.
bool shows_blink(const Motion& motion, const Patch& face) {
  if (motion.window.cells() == 0 || motion.cells_moved > kLargestMotion) return false;
  Patch::Cells squares;
  std::ranges::transform(motion.residual, squares.begin(), [](float cell) { return cell * cell; });
  const Patch::Cells residuals = spot_means(squares);
  const Patch::Cells steepness = spot_means(motion.steepness);
  const auto [left, top, right, bottom] = motion.window;
  const Patch::Window spots{left + 2, top + 1, right - 2, bottom - 1};

  // Counting the spots below the most noise that leaves a blink plain is quicker than a median.
  double most_noise = 0;
  const Patch::Window eyes = spots.within(kEyes);
  for (int y = eyes.top; y < eyes.bottom; ++y) {
    for (int i = y * kSide + eyes.left; i < y * kSide + eyes.right; ++i) {
      most_noise = std::max(most_noise, residuals[i] * (1 / (kPlainBlink * kPlainBlink)) -
                                            kSlopeError * steepness[i]);
    }
  }
  most_noise -= std::pow(kBrightnessError * face.brightness(), 2);
  if (most_noise <= 0) return false;
  int quiet = 0;
  for (int y = spots.top; y < spots.bottom; ++y) {
    for (int i = y * kSide + spots.left; i < y * kSide + spots.right; ++i)
      quiet += residuals[i] <= most_noise ? 1 : 0;
  }
  return quiet > spots.cells() / 2;
}

}  // namespace

void MotionLiveness::Pose::add(const Patch& patch, double residual) {
  patches += 1;
  unrest += (residual - unrest) / patches;
  for (std::size_t i = 0; i < face.cells.size(); ++i) {
    face.cells[i] += (patch.cells[i] - face.cells[i]) / patches;
  }
  face.visible = face.visible.within(patch.visible);
}

bool MotionLiveness::shows_life(double time_s, const Patch& face) {
  recent_.push_back({time_s, blurred(face)});
  while (recent_.front().time_s < time_s - kLookBackS) recent_.pop_front();
  const Patch& latest = recent_.back().face;
  const Motion motion = explain_motion(recent_.front().face, latest);
  bool plain = shows_blink(motion, latest);

  if (poses_.empty() || time_s >= poses_.back().time_s + kPoseS) {
    plain = plain || pose_has_changed();
    if (poses_.size() == kPoses) poses_.pop_front();
    poses_.push_back({recent_.back()});
  }
  poses_.back().add(latest, relative_residual(motion, latest));
  return plain;
}

bool MotionLiveness::pose_has_changed() const {
  if (poses_.size() < 3) return false;
  WipedVector<double> unrests(poses_.size());
  std::ranges::transform(poses_, unrests.begin(), &Pose::unrest);
  std::ranges::sort(unrests);
  const double usual_unrest = unrests[unrests.size() / 2];

  return std::ranges::any_of(poses_, [&](const Pose& earlier) {
    const Motion motion = explain_motion(earlier.face, poses_.back().face);
    if (motion.cells_moved < kSmallestTurn || motion.cells_moved > kLargestMotion) return false;
    const double plain = std::max(kTurnResidual + kTurnResidualPerCell * motion.cells_moved,
                                  kTurnOverUnrest * usual_unrest);
    return relative_residual(motion, earlier.face) >= plain;
  });
}

}  // namespace samepulse::camera
