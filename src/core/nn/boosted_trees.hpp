#pragma once

#include "core/nn/model.hpp"

namespace samepulse::nn {

/// Gradient-boosted trees, evaluated as XGBoost does. The model must outlive it.
///
/// `trees.nodes` has a row for each node: the feature, or −1 at a leaf; the threshold, or the
/// leaf's value; and the rows of the children for "below" and "not below". `trees.roots` has each
/// tree's first row, and `trees.base` the margin before any tree.
class BoostedTrees {
 public:
  static constexpr std::size_t kNodeWidth = 4;

  /// Throws `std::invalid_argument` unless every path ends at a leaf within the arrays.
  BoostedTrees(const Model& model, std::size_t features);

  /// The log odds of the positive class. No feature may be NaN.
  [[nodiscard]] double margin(std::span<const float> features) const;

 private:
  std::span<const float> nodes_;
  std::span<const float> roots_;
  float base_;
};

}  // namespace samepulse::nn
