#include "core/nn/boosted_trees.hpp"

#include <algorithm>

#include "core/refuse.hpp"

namespace samepulse::nn {
namespace {

enum Column : std::size_t { kFeature, kValue, kBelow, kNotBelow };

}  // namespace

BoostedTrees::BoostedTrees(const Model& model, std::size_t features)
    : roots_(model.tensor("trees.roots", 1).values), base_(model.scalar("trees.base")) {
  const std::size_t rows = model.tensor("trees.nodes", 2).shape[0];
  nodes_ = model.values("trees.nodes", rows * kNodeWidth);
  const auto within = [](float index, std::size_t first, std::size_t end) {
    return index >= static_cast<float>(first) && index < static_cast<float>(end);
  };
  bool sound = std::ranges::all_of(roots_, [&](float root) { return within(root, 0, rows); });
  for (std::size_t row = 0; row < rows; ++row) {
    const auto node = nodes_.subspan(row * kNodeWidth, kNodeWidth);
    if (node[kFeature] < 0) continue;
    // Children follow their parent, so no path can loop.
    sound = sound && within(node[kFeature], 0, features) && within(node[kBelow], row + 1, rows) &&
            within(node[kNotBelow], row + 1, rows);
  }
  if (!sound) refuse("the model's trees are damaged, or use other features");
}

double BoostedTrees::margin(std::span<const float> features) const {
  const auto row = [this](float index) {
    return &nodes_[static_cast<std::size_t>(static_cast<int>(index)) * kNodeWidth];
  };
  double sum = base_;
  for (const float root : roots_) {
    const float* node = row(root);
    while (node[kFeature] >= 0) {
      const float value = features[static_cast<std::size_t>(static_cast<int>(node[kFeature]))];
      node = row(node[value < node[kValue] ? kBelow : kNotBelow]);
    }
    sum += node[kValue];
  }
  return sum;
}

}  // namespace samepulse::nn
