#include "pulseoblivion/isolation_forest.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace samepulse::pulseoblivion {
namespace {

constexpr std::size_t kMostSamples = 256;

/// The mean depth of a failed search in a binary tree of so many points.
double usual_path(std::size_t points) {
  if (points <= 2) return points == 2 ? 1 : 0;
  const auto others = static_cast<double>(points - 1);
  return 2 * (std::log(others) + std::numbers::egamma) - 2 * others / (others + 1);
}

}  // namespace

IsolationForest::IsolationForest(const reproduce::Matrix& points, sim::Draws draws,
                                 std::size_t trees)
    : sample_size_(std::min(points.size(), kMostSamples)),
      deepest_(static_cast<int>(std::ceil(std::log2(sample_size_)))) {
  std::vector<std::size_t> rows(points.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t tree = 0; tree < trees; ++tree) {
    if (rows.size() > sample_size_) draws.shuffle(rows);
    roots_.push_back(nodes_.size());
    grow(points, std::span(rows).first(sample_size_), 0, draws);
  }
}

void IsolationForest::grow(const reproduce::Matrix& points, std::span<std::size_t> rows, int depth,
                           sim::Draws& draws) {
  const std::size_t node = nodes_.size();
  nodes_.push_back({.path = depth + usual_path(rows.size())});
  if (rows.size() < 2 || depth == deepest_) return;
  // A feature on which the points agree is passed over for the next.
  const std::size_t first = draws.below(points.width);
  for (std::size_t tried = 0; tried < points.width; ++tried) {
    const std::size_t feature = (first + tried) % points.width;
    const auto value_of = [&](std::size_t row) { return points[row][feature]; };
    const auto [lowest, highest] = std::ranges::minmax(rows, {}, value_of);
    if (value_of(lowest) == value_of(highest)) continue;
    const double threshold = draws.uniform(value_of(lowest), value_of(highest));
    const auto above =
        std::ranges::partition(rows, [&](std::size_t row) { return value_of(row) <= threshold; });
    grow(points, rows.first(rows.size() - above.size()), depth + 1, draws);
    nodes_[node] = {feature, threshold, nodes_.size()};
    grow(points, rows.last(above.size()), depth + 1, draws);
    return;
  }
}

double IsolationForest::decision(std::span<const float> point) const {
  double total = 0;
  for (std::size_t at : roots_) {
    while (nodes_[at].above != 0)
      at = point[nodes_[at].feature] <= nodes_[at].threshold ? at + 1 : nodes_[at].above;
    total += nodes_[at].path;
  }
  return 0.5 - std::exp2(-total / static_cast<double>(roots_.size()) / usual_path(sample_size_));
}

}  // namespace samepulse::pulseoblivion
