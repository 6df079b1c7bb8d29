#pragma once

#include <memory>
#include <optional>

#include "reproduce/matrix.hpp"

namespace samepulse::reproduce {

/// A support vector machine with an RBF kernel, on libsvm, with scikit-learn's defaults. Without a
/// `gamma` it takes 1 / (features × the variance of all values), as `gamma="scale"` does.
class Svm {
 public:
  /// Schölkopf et al., Neural Computation 2001.
  static Svm one_class(const Matrix& points, double nu = 0.5, std::optional<double> gamma = {});
  /// C-SVC. Labels are 0 or 1; throws `std::invalid_argument` unless both occur.
  static Svm classifier(const Matrix& points, std::span<const float> labels, double cost = 1,
                        std::optional<double> gamma = {});

  /// scikit-learn's `decision_function`: above 0 for an inlier, or for the label 1. Thread-safe.
  [[nodiscard]] double decision(std::span<const float> point) const;
  [[nodiscard]] std::size_t support_vectors() const;

 private:
  struct Fitted;
  explicit Svm(std::shared_ptr<const Fitted> fitted) : fitted_(std::move(fitted)) {}

  std::shared_ptr<const Fitted> fitted_;
};

}  // namespace samepulse::reproduce
