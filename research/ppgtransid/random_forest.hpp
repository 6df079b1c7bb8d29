#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "train/examples.hpp"

namespace samepulse::ppgtransid {

/// scikit-learn's defaults.
struct ForestSettings {
  std::size_t trees = 100;
  /// Tried at each split. Without it, the square root of their number.
  std::optional<std::size_t> features{};
  bool bootstrap = true;
};

/// Breiman's random forest for two classes: Gini trees of unlimited depth. Debian has none to link:
/// OpenCV's stops at a depth of 25, ALGLIB's draws no bootstrap, and dlib's only regresses.
class RandomForest {
 public:
  /// There must be at least one example.
  RandomForest(const lab::Examples& examples, const ForestSettings& settings, std::uint64_t seed);

  /// The trees' mean share of positives in the row's leaf.
  [[nodiscard]] double probability(std::span<const float> row) const;
  [[nodiscard]] std::size_t bytes() const { return nodes_.size() * sizeof(Node); }

 private:
  struct Node {
    /// A split's threshold, or a leaf's share of positives.
    double value = 0;
    std::uint32_t feature = 0;
    /// The child for values up to the threshold; the other follows it. 0 at a leaf.
    std::uint32_t children = 0;
  };

  std::vector<Node> nodes_;
  std::vector<std::size_t> roots_;
};

}  // namespace samepulse::ppgtransid
