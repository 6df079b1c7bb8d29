#pragma once

#include <span>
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
  /// At least `factor`, and mostly a fifth more. It needs no refit, which is most of the work.
  double ceiling_on_factor(std::span<const float> point);
  /// Wipes the points too.
  void clear();

 private:
  void fit();
  /// Gives a point's distances, and sets `last_reach_` to its reach.
  std::span<const float> place(std::span<const float> point);
  /// Of the point that was placed last.
  [[nodiscard]] double factor_of(std::span<const float> distances) const;
  void bound_neighbours(std::span<const float> distances);
  void bound(std::size_t index);
  /// Fills a row with the distances from `point` to the points of the set.
  void measure(std::span<const float> point, std::span<float> distances) const;
  [[nodiscard]] std::span<float> row(std::size_t index);
  [[nodiscard]] std::size_t neighbours() const;
  /// The distance to the farthest neighbour, which is found sooner from a good guess.
  [[nodiscard]] float reach(std::span<const float> distances, float guess) const;
  /// The neighbours' mean of the greater of two values.
  [[nodiscard]] double mean_of_greater(std::span<const float> distances, float reach,
                                       const float* first, const float* second) const;
  [[nodiscard]] double density(std::span<const float> distances, float reach) const;

  std::size_t dimensions_;
  std::size_t capacity_;
  /// The capacity, rounded up to whole vectors.
  std::size_t stride_;
  std::size_t most_neighbours_;
  std::size_t size_ = 0;
  std::size_t next_ = 0;
  /// What `reach_` and `densities_` hold.
  enum class Known { nothing, some_ceilings, exactly } known_ = Known::nothing;
  /// A row for each dimension.
  std::vector<float> points_;
  /// A row for each point, and a last one for the point that is judged. They are kept, so that a
  /// new point costs one row and one column. A point is infinitely far from itself.
  std::vector<float> distances_;
  std::vector<float> reach_;
  std::vector<float> densities_;
  std::vector<std::size_t> listed_;
  float last_reach_ = 0;
};

}  // namespace samepulse::guard
