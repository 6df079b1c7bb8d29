#pragma once

#include <span>
#include <vector>

namespace samepulse::lab {

/// Rows of features, each with a label of 0 or 1.
struct Examples {
  std::size_t width = 0;
  std::vector<float> features{};
  std::vector<float> labels{};

  void add(std::span<const float> row, bool positive) {
    features.insert(features.end(), row.begin(), row.end());
    labels.push_back(positive ? 1 : 0);
  }
};

}  // namespace samepulse::lab
