#include "pulseoblivion/elliptic_envelope.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>
#include <unsupported/Eigen/SpecialFunctions>

#include "core/signal/statistics.hpp"

namespace samepulse::pulseoblivion {
namespace {

using Eigen::MatrixXd;
using Rows = std::vector<std::size_t>;

constexpr std::size_t kTrials = 30;
constexpr std::size_t kFinalists = 10;
constexpr std::size_t kTrialSteps = 2;
constexpr std::size_t kFinalSteps = 30;
constexpr double kInlierShare = 0.9;

double chi_squared_quantile(double share, std::size_t degrees) {
  double low = 0;
  double high = 20 + 10 * static_cast<double>(degrees);
  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    const double below = Eigen::numext::igamma(static_cast<double>(degrees) / 2, middle / 2);
    (below < share ? low : high) = middle;
  }
  return low;
}

/// `points` has one in each column.
Ellipsoid fit(const MatrixXd& points, const Rows& chosen) {
  MatrixXd sample = points(Eigen::all, chosen);
  const Eigen::VectorXd centre = sample.rowwise().mean();
  sample.colwise() -= centre;
  MatrixXd covariance = sample * sample.transpose() / static_cast<double>(chosen.size());
  // Keeps it invertible when the points lie in a plane.
  covariance.diagonal().array() += 1e-12 * covariance.trace() + 1e-30;
  const Eigen::LLT<MatrixXd> factors(covariance);
  MatrixXd whitening = MatrixXd::Identity(points.rows(), points.rows());
  factors.matrixL().solveInPlace(whitening);
  return {{centre.begin(), centre.end()},
          {whitening.data(), whitening.data() + whitening.size()},
          2 * factors.matrixLLT().diagonal().array().log().sum()};
}

std::vector<double> distances(const Ellipsoid& ellipsoid, const MatrixXd& points) {
  const Eigen::Map<const Eigen::VectorXd> centre(ellipsoid.centre.data(), points.rows());
  const Eigen::Map<const MatrixXd> whitening(ellipsoid.whitening.data(), points.rows(),
                                             points.rows());
  const MatrixXd white = whitening * (points.colwise() - centre);
  const Eigen::VectorXd squares = white.colwise().squaredNorm();
  return {squares.begin(), squares.end()};
}

MatrixXd columns_of(std::span<const float> values, std::size_t width) {
  return Eigen::Map<const Eigen::MatrixXf>(values.data(), static_cast<Eigen::Index>(width),
                                           static_cast<Eigen::Index>(values.size() / width))
      .cast<double>();
}

Rows every_row(std::size_t count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

/// The paper's C-steps: refit to the nearest `support` points, while the determinant falls.
Ellipsoid concentrate(const MatrixXd& points, Ellipsoid ellipsoid, std::size_t support,
                      std::size_t steps) {
  for (std::size_t step = 0; step < steps; ++step) {
    const auto away = distances(ellipsoid, points);
    Rows rows = every_row(away.size());
    std::ranges::nth_element(rows, rows.begin() + static_cast<std::ptrdiff_t>(support - 1), {},
                             [&](std::size_t row) { return away[row]; });
    rows.resize(support);
    Ellipsoid next = fit(points, rows);
    if (next.log_determinant > ellipsoid.log_determinant - 1e-9) break;
    ellipsoid = std::move(next);
  }
  return ellipsoid;
}

}  // namespace

double Ellipsoid::distance(std::span<const float> point) const {
  return distances(*this, columns_of(point, point.size())).front();
}

Ellipsoid minimum_covariance_determinant(const reproduce::Matrix& points, sim::Draws draws) {
  const MatrixXd columns = columns_of(points.values, points.width);
  const std::size_t support = std::min(points.size(), (points.size() + points.width + 2) / 2);
  std::vector<Ellipsoid> best;
  for (std::size_t trial = 0; trial < kTrials; ++trial) {
    Rows rows = every_row(points.size());
    draws.shuffle(rows);
    rows.resize(support);
    best.push_back(concentrate(columns, fit(columns, rows), support, kTrialSteps));
  }
  std::ranges::sort(best, {}, &Ellipsoid::log_determinant);
  best.resize(kFinalists);
  for (Ellipsoid& finalist : best) finalist = concentrate(columns, finalist, support, kFinalSteps);

  const auto away =
      distances(*std::ranges::min_element(best, {}, &Ellipsoid::log_determinant), columns);
  auto sorted = away;
  std::ranges::sort(sorted);
  const double correction =
      signal::interpolate(sorted, static_cast<double>(sorted.size() - 1) / 2) /
      chi_squared_quantile(0.5, points.width);
  const double limit = correction * chi_squared_quantile(0.975, points.width);
  Rows inliers = every_row(points.size());
  std::erase_if(inliers, [&](std::size_t row) { return away[row] > limit; });
  return fit(columns, inliers);
}

EllipticEnvelope::EllipticEnvelope(const reproduce::Matrix& points, sim::Draws draws)
    : ellipsoid_(minimum_covariance_determinant(points, draws)) {
  auto away = distances(ellipsoid_, columns_of(points.values, points.width));
  std::ranges::sort(away);
  limit_ = signal::interpolate(away, kInlierShare * static_cast<double>(away.size() - 1));
}

}  // namespace samepulse::pulseoblivion
