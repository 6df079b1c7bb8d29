#pragma once

#include "reproduce/matrix.hpp"
#include "sim/draws.hpp"

namespace samepulse::pulseoblivion {

/// A normal distribution, kept as the matrix that whitens it.
struct Ellipsoid {
  std::vector<double> centre;
  /// Square, column after column.
  std::vector<double> whitening;
  double log_determinant = 0;

  /// The squared Mahalanobis distance.
  [[nodiscard]] double distance(std::span<const float> point) const;
};

/// The minimum covariance determinant by FAST-MCD (Rousseeuw and Van Driessen, Technometrics 1999),
/// corrected and reweighted as scikit-learn's `MinCovDet` does. It always takes that class's course
/// for up to 500 points, and never its shortcut for more. There are at least two points.
Ellipsoid minimum_covariance_determinant(const reproduce::Matrix& points, sim::Draws draws);

/// scikit-learn's `EllipticEnvelope`: a tenth of the points lie outside it.
class EllipticEnvelope {
 public:
  EllipticEnvelope(const reproduce::Matrix& points, sim::Draws draws);

  /// Below 0 for an outlier.
  [[nodiscard]] double decision(std::span<const float> point) const {
    return limit_ - ellipsoid_.distance(point);
  }

 private:
  Ellipsoid ellipsoid_;
  double limit_ = 0;
};

}  // namespace samepulse::pulseoblivion
