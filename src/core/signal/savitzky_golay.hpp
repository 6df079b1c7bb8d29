#pragma once

#include <vector>

#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// Smoothing by local polynomials, as SciPy's `savgol_filter` with its default treatment of the
/// ends.
class SavitzkyGolay {
 public:
  /// `width` is odd, and larger than `order`.
  SavitzkyGolay(std::size_t width, std::size_t order);

  /// `values` is at least one width long, and `smoothed` as long as it.
  void smooth(Values values, std::span<double> smoothed) const;

 private:
  std::size_t width_;
  /// Row i gives the fitted polynomial at place i of the window.
  std::vector<double> projection_;
};

}  // namespace samepulse::signal
