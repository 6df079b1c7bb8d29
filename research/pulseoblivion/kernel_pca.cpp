#include "pulseoblivion/kernel_pca.hpp"

#include <Spectra/SymEigsSolver.h>

#include <Eigen/Core>
#include <stdexcept>

namespace samepulse::pulseoblivion {
namespace {

using Vector = Eigen::Map<const Eigen::VectorXf>;

Eigen::VectorXf kernel_with(const reproduce::Matrix& points, std::span<const float> point) {
  const Vector centre(point.data(), std::ssize(point));
  Eigen::VectorXf squares(points.size());
  for (Eigen::Index i = 0; i < squares.size(); ++i) {
    squares[i] =
        (Vector(points[static_cast<std::size_t>(i)].data(), centre.size()) - centre).squaredNorm();
  }
  return (squares.array() / -static_cast<float>(points.width)).exp();
}

}  // namespace

KernelPca::KernelPca(reproduce::Matrix points, std::size_t components)
    : points_(std::move(points)), weights_{points_.size()} {
  if (points_.size() <= components)
    throw std::invalid_argument("kernel PCA needs more points than components");
  const auto count = static_cast<Eigen::Index>(points_.size());
  Eigen::MatrixXf kernel(count, count);
  for (Eigen::Index i = 0; i < count; ++i)
    kernel.col(i) = kernel_with(points_, points_[static_cast<std::size_t>(i)]);
  const Eigen::VectorXf means = kernel.colwise().mean();
  kernel.colwise() -= means;
  kernel.rowwise() -= (means.array() - means.mean()).matrix().transpose();

  const auto wanted = static_cast<Eigen::Index>(components);
  Spectra::DenseSymMatProd<float> product(kernel);
  Spectra::SymEigsSolver solver(product, wanted, std::min(count, 3 * wanted));
  solver.init();
  if (solver.compute(Spectra::SortRule::LargestAlge, 1000, 1e-5F) < wanted)
    throw std::runtime_error("kernel PCA did not converge");
  const Eigen::VectorXf variances = solver.eigenvalues();
  const Eigen::MatrixXf directions = solver.eigenvectors();
  for (Eigen::Index i = 0; i < wanted; ++i) {
    // scikit-learn's sign: the largest entry is positive.
    Eigen::Index largest = 0;
    directions.col(i).cwiseAbs().maxCoeff(&largest);
    const float scale = variances[i] > 0 ? 1 / std::sqrt(variances[i]) : 0;
    Eigen::VectorXf weights = directions.col(i) * std::copysign(scale, directions(largest, i));
    // Weights that sum to 0 ignore the mean of a new point's kernel values, as centring would.
    weights.array() -= weights.mean();
    weights_.add({weights.data(), points_.size()});
    offsets_.push_back(-weights.dot(means));
  }
}

std::vector<float> KernelPca::transform(std::span<const float> point) const {
  std::vector<float> result = offsets_;
  const Eigen::VectorXf kernel = kernel_with(points_, point);
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] += Vector(weights_[i].data(), kernel.size()).dot(kernel);
  return result;
}

}  // namespace samepulse::pulseoblivion
