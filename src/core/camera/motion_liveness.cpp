#include "core/camera/motion_liveness.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::camera {
namespace {

constexpr int kSide = Patch::kSide;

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
  for (const int step : {1, kSide}) {
    const Patch::Cells before = patch.cells;
    for (int i = 0; i < kSide * kSide; ++i) {
      const int place = i / step % kSide;
      patch.cells[i] = (before[place > 0 ? i - step : i] + 2 * before[i] +
                        before[place < kSide - 1 ? i + step : i]) /
                       4;
    }
  }
  return patch;
}

/// The root mean square, in shares of the brightness.
double relative_residual(const Motion& motion, const Patch& face) {
  double power = 0;
  for (const float residual : motion.residual) power += residual * residual;
  return std::sqrt(power / std::max(motion.window.cells(), 1)) / face.brightness();
}

double blink_in(const Motion& motion, const Patch& face) {
  if (motion.window.cells() == 0 || motion.cells_moved > kLargestMotion) return 0;

  // Mean squares over every spot of an eye's size, 5×3 cells.
  struct Spot {
    double residual = 0;
    double steepness = 0;
    bool at_eyes = false;
  };
  WipedVector<Spot> spots;
  for (int y = motion.window.top + 1; y < motion.window.bottom - 1; ++y) {
    for (int x = motion.window.left + 2; x < motion.window.right - 2; ++x) {
      Spot& spot = spots.emplace_back();
      spot.at_eyes = x >= kEyes.left && x < kEyes.right && y >= kEyes.top && y < kEyes.bottom;
      for (int cell = 0; cell < 15; ++cell) {
        const int i = (y + cell / 5 - 1) * kSide + x + cell % 5 - 2;
        spot.residual += motion.residual[i] * motion.residual[i] / 15;
        spot.steepness += motion.steepness[i] / 15;
      }
    }
  }
  const auto median = spots.begin() + std::ssize(spots) / 2;
  std::ranges::nth_element(spots, median, {}, &Spot::residual);
  const double noise = median->residual + std::pow(kBrightnessError * face.brightness(), 2);
  double strongest = 0;
  for (const Spot& spot : spots) {
    if (!spot.at_eyes) continue;
    strongest = std::max(strongest, spot.residual / (noise + kSlopeError * spot.steepness));
  }
  return std::sqrt(strongest) / kPlainBlink;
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

double MotionLiveness::evidence(double time_s, const Patch& face) {
  recent_.push_back({time_s, blurred(face)});
  while (recent_.front().time_s < time_s - kLookBackS) recent_.pop_front();
  const Patch& latest = recent_.back().face;
  const Motion motion = explain_motion(recent_.front().face, latest);
  double strongest = blink_in(motion, latest);

  if (poses_.empty() || time_s >= poses_.back().time_s + kPoseS) {
    strongest = std::max(strongest, change_of_pose());
    if (poses_.size() == kPoses) poses_.pop_front();
    poses_.push_back({recent_.back()});
  }
  poses_.back().add(latest, relative_residual(motion, latest));
  return strongest;
}

double MotionLiveness::change_of_pose() const {
  if (poses_.size() < 3) return 0;
  WipedVector<double> unrests(poses_.size());
  std::ranges::transform(poses_, unrests.begin(), &Pose::unrest);
  std::ranges::sort(unrests);
  const double usual_unrest = unrests[unrests.size() / 2];

  double strongest = 0;
  for (const Pose& earlier : poses_) {
    const Motion motion = explain_motion(earlier.face, poses_.back().face);
    if (motion.cells_moved < kSmallestTurn || motion.cells_moved > kLargestMotion) continue;
    const double plain = std::max(kTurnResidual + kTurnResidualPerCell * motion.cells_moved,
                                  kTurnOverUnrest * usual_unrest);
    strongest = std::max(strongest, relative_residual(motion, earlier.face) / plain);
  }
  return strongest;
}

}  // namespace samepulse::camera
