#include "core/signal/spline_baseline.hpp"

#include "core/signal/wipe.hpp"

namespace samepulse::signal {

SplineBaseline::SplineBaseline(std::size_t most_feet)
    : heights_(most_feet), curvatures_(most_feet), factors_(most_feet) {}

void SplineBaseline::remove(std::span<double> values, std::span<const std::size_t> feet) {
  if (feet.empty()) return;
  const std::size_t last = feet.size() - 1;
  for (std::size_t k = 0; k <= last; ++k) heights_[k] = values[feet[k]];
  const auto width = [&](std::size_t k) { return static_cast<double>(feet[k + 1] - feet[k]); };
  const auto slope = [&](std::size_t k) { return (heights_[k + 1] - heights_[k]) / width(k); };

  // The second derivatives solve a tridiagonal system, and are zero at both ends.
  curvatures_[0] = factors_[0] = curvatures_[last] = 0;
  for (std::size_t k = 1; k < last; ++k) {
    const double pivot = 2 * (width(k - 1) + width(k)) - width(k - 1) * factors_[k - 1];
    factors_[k] = width(k) / pivot;
    curvatures_[k] = (6 * (slope(k) - slope(k - 1)) - width(k - 1) * curvatures_[k - 1]) / pivot;
  }
  for (std::size_t k = last; k-- > 1;) curvatures_[k] -= factors_[k] * curvatures_[k + 1];

  for (double& value : values.first(feet.front())) value -= heights_[0];
  for (double& value : values.subspan(feet.back())) value -= heights_[last];
  for (std::size_t k = 0; k < last; ++k) {
    for (std::size_t i = feet[k]; i < feet[k + 1]; ++i) {
      const double b = static_cast<double>(i - feet[k]) / width(k);
      const double a = 1 - b;
      const double bend = (a * a * a - a) * curvatures_[k] + (b * b * b - b) * curvatures_[k + 1];
      values[i] -= a * heights_[k] + b * heights_[k + 1] + bend * width(k) * width(k) / 6;
    }
  }
}

void SplineBaseline::wipe() {
  signal::wipe(heights_, curvatures_, factors_);
}

}  // namespace samepulse::signal
