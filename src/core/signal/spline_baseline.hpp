#pragma once

#include <vector>

#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// PPGTransID's DC removal (its section 4.2): a natural cubic spline through the pulse's feet.
class SplineBaseline {
 public:
  explicit SplineBaseline(std::size_t most_feet);

  /// Subtracts the spline through the values at the rising positions `feet`. Beyond the outer feet
  /// it stays level.
  void remove(std::span<double> values, std::span<const std::size_t> feet);

  void wipe();

 private:
  std::vector<double> heights_;
  std::vector<double> curvatures_;
  std::vector<double> factors_;
};

}  // namespace samepulse::signal
