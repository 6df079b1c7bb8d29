#pragma once

#include <cmath>

namespace samepulse::camera {

/// The sums of pairs of values, and Pearson's correlation from them.
struct Correlation {
  double count = 0;
  double sum_a = 0;
  double sum_b = 0;
  double aa = 0;
  double bb = 0;
  double ab = 0;

  void add(double a, double b) {
    count += 1;
    sum_a += a;
    sum_b += b;
    aa += a * a;
    bb += b * b;
    ab += a * b;
  }

  [[nodiscard]] double value() const {
    const double spread = (count * aa - sum_a * sum_a) * (count * bb - sum_b * sum_b);
    return spread > 1e-9 ? (count * ab - sum_a * sum_b) / std::sqrt(spread) : 0;
  }
};

}  // namespace samepulse::camera
