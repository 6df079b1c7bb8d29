#pragma once

#include "reproduce/matrix.hpp"
#include "sim/draws.hpp"

namespace samepulse::pulseoblivion {

/// Isolation Forest (Liu, Ting and Zhou, ICDM 2008), with scikit-learn's defaults.
class IsolationForest {
 public:
  /// There are at least two points.
  IsolationForest(const reproduce::Matrix& points, sim::Draws draws, std::size_t trees = 100);

  /// scikit-learn's `decision_function`: below 0 for an outlier.
  [[nodiscard]] double decision(std::span<const float> point) const;

 private:
  struct Node {
    std::size_t feature = 0;
    double threshold = 0;
    /// The next node takes the values up to the threshold, and this one the rest. 0 in a leaf.
    std::size_t above = 0;
    /// In a leaf: its depth, and what its points would still have needed.
    double path = 0;
  };

  void grow(const reproduce::Matrix& points, std::span<std::size_t> rows, int depth,
            sim::Draws& draws);

  std::size_t sample_size_;
  int deepest_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> roots_;
};

}  // namespace samepulse::pulseoblivion
