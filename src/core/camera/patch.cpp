#include "core/camera/patch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/camera/correlation.hpp"

namespace samepulse::camera {
namespace {

constexpr int kSide = Patch::kSide;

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
  std::array<float, kSide> columns{};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) columns[x] += cells[y * kSide + x];
  }
  return std::accumulate(columns.begin(), columns.end(), 0.0) / (kSide * kSide);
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
