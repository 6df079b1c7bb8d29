#include "core/camera/patch.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace samepulse::camera {
namespace {

constexpr int kSide = Patch::kSide;

/// With less of a face in view, nothing is said about it.
constexpr int kFewestCells = kSide * kSide * 2 / 5;

/// The cells that have all four neighbours in both patches.
Patch::Window inner_window(const Patch& first, const Patch& second) {
  const auto [left, top, right, bottom] = first.visible.within(second.visible);
  const Patch::Window shared{left + 1, top + 1, right - 1, bottom - 1};
  return shared.right > shared.left && shared.cells() >= kFewestCells ? shared : Patch::Window{};
}

class Correlation {
 public:
  void add(double a, double b) {
    count_ += 1;
    sum_a_ += a;
    sum_b_ += b;
    aa_ += a * a;
    bb_ += b * b;
    ab_ += a * b;
  }

  [[nodiscard]] double value() const {
    const double spread = (count_ * aa_ - sum_a_ * sum_a_) * (count_ * bb_ - sum_b_ * sum_b_);
    return spread > 1e-9 ? (count_ * ab_ - sum_a_ * sum_b_) / std::sqrt(spread) : 0;
  }

 private:
  double count_ = 0, sum_a_ = 0, sum_b_ = 0, aa_ = 0, bb_ = 0, ab_ = 0;
};

}  // namespace

Patch::Window Patch::Window::within(const Window& other) const {
  return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
          std::min(bottom, other.bottom)};
}

Patch::Patch(const Picture& picture, Square where) {
  const Rectangle area = where.rectangle();
  sample_brightness(picture, area, kSide, cells);
  const auto cell = [&](double pixels) {
    return static_cast<int>(std::lround(std::clamp(pixels / where.side, 0.0, 1.0) * kSide));
  };
  visible = {cell(-area.left), cell(-area.top), cell(picture.width - area.left),
             cell(picture.height - area.top)};
}

double Patch::brightness() const {
  double sum = 0;
  for (const float cell : cells) sum += cell;
  return sum / static_cast<double>(cells.size());
}

double likeness(const Patch& first, const Patch& second) {
  const Patch::Window window = inner_window(first, second);
  const Patch::Cells& a = first.cells;
  const Patch::Cells& b = second.cells;
  Correlation shading;
  Correlation edges;
  for (int y = window.top; y < window.bottom; ++y) {
    for (int i = y * kSide + window.left; i < y * kSide + window.right; ++i) {
      shading.add(a[i], b[i]);
      edges.add(a[i + 1] - a[i - 1], b[i + 1] - b[i - 1]);
      edges.add(a[i + kSide] - a[i - kSide], b[i + kSide] - b[i - kSide]);
    }
  }
  return std::min(shading.value(), edges.value());
}

Motion explain_motion(const Patch& before, const Patch& after) {
  Motion motion;
  const Patch::Window window = motion.window = inner_window(before, after);
  if (window.cells() == 0) return motion;

  // Slopes are taken on the mean of both patches, which is right to the second order.
  Patch::Cells mean;
  for (std::size_t i = 0; i < mean.size(); ++i) mean[i] = (before.cells[i] + after.cells[i]) / 2;
  constexpr int kCauses = 8;
  // With a bound on the rows they lie on the stack, which is wiped.
  constexpr int kMostCells = (kSide - 2) * (kSide - 2);
  Eigen::Matrix<float, Eigen::Dynamic, kCauses, Eigen::ColMajor, kMostCells> effects(window.cells(),
                                                                                     kCauses);
  Eigen::Matrix<float, Eigen::Dynamic, 1, Eigen::ColMajor, kMostCells> change(window.cells());
  Eigen::Index row = 0;
  for (int y = window.top; y < window.bottom; ++y) {
    for (int x = window.left; x < window.right; ++x, ++row) {
      const int i = y * kSide + x;
      const float across = (mean[i + 1] - mean[i - 1]) / 2;
      const float down = (mean[i + kSide] - mean[i - kSide]) / 2;
      const float u = (static_cast<float>(x) + 0.5F) / kSide - 0.5F;
      const float v = (static_cast<float>(y) + 0.5F) / kSide - 0.5F;
      effects.row(row) << across, down, across * u, down * v, across * v, down * u, mean[i], 1;
      change[row] = before.cells[i] - after.cells[i];
      motion.steepness[i] = across * across + down * down;
    }
  }
  Eigen::Matrix<float, kCauses, kCauses> normal = effects.transpose().lazyProduct(effects);
  normal.diagonal().array() += 1e-6F;
  const Eigen::Matrix<float, kCauses, 1> causes =
      normal.llt().solve(effects.transpose().lazyProduct(change).eval());
  if (!causes.allFinite()) return {};
  change -= effects.lazyProduct(causes);

  motion.right = causes[0] / kSide;
  motion.down = causes[1] / kSide;
  motion.growth = (causes[2] + causes[3]) / (2 * kSide);
  // The mean square of u and of v is 1/12.
  motion.cells_moved =
      std::sqrt(causes.head<2>().squaredNorm() + causes.segment<4>(2).squaredNorm() / 12);
  row = 0;
  for (int y = window.top; y < window.bottom; ++y) {
    for (int x = window.left; x < window.right; ++x) motion.residual[y * kSide + x] = change[row++];
  }
  return motion;
}

Alignment align(const Picture& picture, const Patch& wanted, Square guess) {
  constexpr int kMaxSteps = 8;
  constexpr double kLongestStep = 0.08;
  constexpr double kSettled = 0.002;
  Patch patch(picture, guess);
  for (int step = 0; step < kMaxSteps; ++step) {
    const Motion motion = explain_motion(wanted, patch);
    const auto limited = [&](double move) { return std::clamp(move, -kLongestStep, kLongestStep); };
    guess.centre_x += guess.side * limited(motion.right);
    guess.centre_y += guess.side * limited(motion.down);
    guess.side *= 1 + limited(motion.growth);
    patch = Patch(picture, guess);
    if (std::hypot(motion.right, motion.down, motion.growth / 2) < kSettled) break;
  }
  return {guess, patch, likeness(wanted, patch)};
}

Alignment search(const Picture& picture, const Patch& wanted, Square guess) {
  // Twice the side at half the detail, against every second cell of the patch.
  constexpr int kHalf = kSide / 2;
  const Patch around(picture, {guess.centre_x, guess.centre_y, 2 * guess.side});
  Square best = guess;
  double best_correlation = 0;
  for (int top = 0; top <= kHalf; ++top) {
    for (int left = 0; left <= kHalf; ++left) {
      Correlation correlation;
      for (int y = 0; y < kHalf; ++y) {
        for (int x = 0; x < kHalf; ++x) {
          const int i = 2 * (y * kSide + x);
          correlation.add(wanted.cells[i] + wanted.cells[i + kSide + 1],
                          around.cells[(top + y) * kSide + left + x]);
        }
      }
      if (correlation.value() <= best_correlation) continue;
      best_correlation = correlation.value();
      best.centre_x = guess.centre_x + guess.side * (static_cast<double>(left) / kHalf - 0.5);
      best.centre_y = guess.centre_y + guess.side * (static_cast<double>(top) / kHalf - 0.5);
    }
  }
  return align(picture, wanted, best);
}

}  // namespace samepulse::camera
