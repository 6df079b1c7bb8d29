#pragma once

#include <span>
#include <utility>
#include <vector>

namespace samepulse::guard {

/// The local outlier factor (Breunig et al., SIGMOD 2000) of new points, as scikit-learn's novelty
/// form computes it, over a bounded set in which the newest point replaces the oldest.
class LocalOutlierFactor {
 public:
  LocalOutlierFactor(std::size_t dimensions, std::size_t capacity, std::size_t neighbours);

  [[nodiscard]] std::size_t size() const { return size_; }

  void add(std::span<const float> point);
  /// About 1 inside the set, and more outside. The set has at least two points.
  double factor(std::span<const float> point);
  /// Wipes the points too.
  void clear();

 private:
  /// Squared distance, and index.
  using Neighbour = std::pair<float, unsigned>;

  void fit();
  void measure_from(std::span<const float> point);
  /// The nearest of the measured points, with the farthest of them last.
  std::span<const Neighbour> nearest();
  [[nodiscard]] double density(std::span<const Neighbour> neighbours) const;

  std::size_t dimensions_;
  std::size_t capacity_;
  std::size_t most_neighbours_;
  std::size_t size_ = 0;
  std::size_t next_ = 0;
  bool fitted_ = false;
  std::vector<float> points_;
  std::vector<Neighbour> measured_;
  std::vector<Neighbour> neighbours_;
  /// Each point's squared distance to its farthest neighbour.
  std::vector<float> reach_;
  std::vector<double> densities_;
};

}  // namespace samepulse::guard
