#include "ppgtransid/random_forest.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/draws.hpp"

namespace samepulse::ppgtransid {
namespace {

using Rows = std::span<std::size_t>;

struct Cut {
  std::size_t feature = 0;
  double threshold = 0;
  /// Of both sides, weighted by their rows.
  double impurity = HUGE_VAL;
};

/// Half of Gini's impurity, times the rows.
double impurity(double positives, double rows) {
  return positives * (rows - positives) / rows;
}

class CutFinder {
 public:
  CutFinder(const lab::Examples& examples, std::size_t tries)
      : examples_(examples), tries_(tries), features_(examples.width) {
    std::iota(features_.begin(), features_.end(), 0);
  }

  [[nodiscard]] float value(std::size_t row, std::size_t feature) const {
    return examples_.features[row * examples_.width + feature];
  }

  /// Features that are constant here use up no try. Nothing if all are.
  std::optional<Cut> best_cut(Rows rows, double positives, sim::Draws& draws) {
    Cut best;
    std::size_t tried = 0;
    for (std::size_t i = 0; i < features_.size() && tried < tries_; ++i) {
      std::swap(features_[i], features_[i + draws.below(features_.size() - i)]);
      const Cut cut = cut_on(features_[i], rows, positives);
      if (std::isfinite(cut.impurity)) ++tried;
      if (cut.impurity < best.impurity) best = cut;
    }
    return tried > 0 ? std::optional(best) : std::nullopt;
  }

 private:
  struct Labelled {
    float value;
    float label;
  };

  Cut cut_on(std::size_t feature, Rows rows, double positives) {
    sorted_.clear();
    for (const std::size_t row : rows)
      sorted_.push_back({value(row, feature), examples_.labels[row]});
    std::ranges::sort(sorted_, {}, &Labelled::value);
    Cut best{feature};
    double below = 0;
    for (std::size_t i = 1; i < sorted_.size(); ++i) {
      below += sorted_[i - 1].label;
      if (sorted_[i].value == sorted_[i - 1].value) continue;
      const double both = impurity(below, static_cast<double>(i)) +
                          impurity(positives - below, static_cast<double>(sorted_.size() - i));
      if (both < best.impurity)
        best = {feature, std::midpoint<double>(sorted_[i - 1].value, sorted_[i].value), both};
    }
    return best;
  }

  const lab::Examples& examples_;
  std::size_t tries_;
  std::vector<std::size_t> features_;
  std::vector<Labelled> sorted_;
};

}  // namespace

RandomForest::RandomForest(const lab::Examples& examples, const ForestSettings& settings,
                           std::uint64_t seed) {
  CutFinder finder(examples,
                   settings.features.value_or(static_cast<std::size_t>(std::sqrt(examples.width))));
  std::vector<std::size_t> drawn(examples.labels.size());
  for (std::size_t tree = 0; tree < settings.trees; ++tree) {
    sim::Draws draws(seed, tree);
    for (std::size_t i = 0; i < drawn.size(); ++i)
      drawn[i] = settings.bootstrap ? draws.below(drawn.size()) : i;
    roots_.push_back(nodes_.size());
    nodes_.emplace_back();

    std::vector<std::pair<std::size_t, Rows>> to_grow{{roots_.back(), drawn}};
    while (!to_grow.empty()) {
      const auto [node, rows] = to_grow.back();
      to_grow.pop_back();
      double positives = 0;
      for (const std::size_t row : rows) positives += examples.labels[row];
      nodes_[node].value = positives / static_cast<double>(rows.size());
      if (nodes_[node].value == 0 || nodes_[node].value == 1) continue;
      const auto cut = finder.best_cut(rows, positives, draws);
      if (!cut) continue;

      const auto above = std::partition(rows.begin(), rows.end(), [&](std::size_t row) {
        return finder.value(row, cut->feature) <= cut->threshold;
      });
      const std::size_t children = nodes_.size();
      nodes_[node] = {cut->threshold, static_cast<std::uint32_t>(cut->feature),
                      static_cast<std::uint32_t>(children)};
      nodes_.resize(children + 2);
      to_grow.emplace_back(children, Rows(rows.begin(), above));
      to_grow.emplace_back(children + 1, Rows(above, rows.end()));
    }
  }
}

double RandomForest::probability(std::span<const float> row) const {
  double sum = 0;
  for (const std::size_t root : roots_) {
    const Node* node = &nodes_[root];
    while (node->children != 0)
      node = &nodes_[node->children + (row[node->feature] <= node->value ? 0 : 1)];
    sum += node->value;
  }
  return sum / static_cast<double>(roots_.size());
}

}  // namespace samepulse::ppgtransid
