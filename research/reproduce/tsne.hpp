#pragma once

#include <cstdint>

#include "eval/chart.hpp"
#include "reproduce/matrix.hpp"

/// Exact t-SNE (van der Maaten and Hinton, JMLR 2008), with scikit-learn's schedule. Time and
/// memory grow with the square of the points: 1000 of them take a few seconds.
namespace samepulse::reproduce {

struct TsneSettings {
  /// Lowered to a third of the other points where there are few.
  double perplexity = 30;
  /// The first quarter of them exaggerate the affinities.
  std::size_t iterations = 1000;
  std::uint64_t seed = 1;
};

/// The symmetric affinities, row after row. They sum to 1.
std::vector<double> tsne_affinities(const Matrix& points, double perplexity);

/// A place in the plane for each point.
std::vector<eval::Point> tsne(const Matrix& points, const TsneSettings& settings);

}  // namespace samepulse::reproduce
