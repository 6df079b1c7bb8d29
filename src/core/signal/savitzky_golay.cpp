#include "core/signal/savitzky_golay.hpp"

#include <algorithm>

namespace samepulse::signal {

SavitzkyGolay::SavitzkyGolay(std::size_t width, std::size_t order)
    : width_(width), projection_(width * width) {
  // A least-squares fit projects onto the polynomials, which Gram-Schmidt makes orthonormal.
  std::vector<std::vector<double>> basis;
  for (std::size_t degree = 0; degree <= order; ++degree) {
    std::vector<double> polynomial(width, 1);
    for (std::size_t i = 0; degree > 0 && i < width; ++i) {
      polynomial[i] = basis.back()[i] * static_cast<double>(i);
    }
    for (const auto& lower : basis) {
      const double overlap = dot(polynomial, lower);
      for (std::size_t i = 0; i < width; ++i) polynomial[i] -= overlap * lower[i];
    }
    const double norm = std::sqrt(dot(polynomial, polynomial));
    for (double& value : polynomial) value /= norm;
    for (std::size_t i = 0; i < width * width; ++i) {
      projection_[i] += polynomial[i / width] * polynomial[i % width];
    }
    basis.push_back(polynomial);
  }
}

void SavitzkyGolay::smooth(Values values, std::span<double> smoothed) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t start = std::min(i - std::min(i, width_ / 2), values.size() - width_);
    smoothed[i] =
        dot(Values(projection_).subspan((i - start) * width_, width_), values.subspan(start));
  }
}

}  // namespace samepulse::signal
