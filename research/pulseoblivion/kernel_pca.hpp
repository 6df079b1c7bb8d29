#pragma once

#include "reproduce/matrix.hpp"

namespace samepulse::pulseoblivion {

/// Kernel PCA (Schölkopf et al., Neural Computation 1998) as scikit-learn computes it, with an RBF
/// kernel whose gamma is 1 / features. Memory grows with the square of the points.
class KernelPca {
 public:
  /// Throws `std::invalid_argument` unless there are more points than components.
  KernelPca(reproduce::Matrix points, std::size_t components);

  [[nodiscard]] std::vector<float> transform(std::span<const float> point) const;

 private:
  reproduce::Matrix points_;
  /// A row for each component, and what centring the kernel adds to it.
  reproduce::Matrix weights_;
  std::vector<float> offsets_;
};

}  // namespace samepulse::pulseoblivion
