#include "reproduce/tsne.hpp"

#include <algorithm>
#include <cmath>

#include "sim/draws.hpp"

namespace samepulse::reproduce {
namespace {

constexpr double kExaggeration = 12;

/// Gaussian weights over squared distances, with the width that gives the perplexity.
std::vector<double> neighbour_weights(const std::vector<double>& squares, double perplexity) {
  const double nearest = std::ranges::min(squares);
  std::vector<double> weights(squares.size());
  double low = 0;
  double high = HUGE_VAL;
  double precision = 1;
  for (int step = 0; step < 100; ++step) {
    double total = 0;
    double spread = 0;
    for (std::size_t i = 0; i < squares.size(); ++i) {
      weights[i] = std::exp(-precision * (squares[i] - nearest));
      total += weights[i];
      spread += weights[i] * (squares[i] - nearest);
    }
    for (double& weight : weights) weight /= total;
    const double excess = std::log(total) + precision * spread / total - std::log(perplexity);
    if (std::abs(excess) < 1e-5) break;
    (excess > 0 ? low : high) = precision;
    precision = std::isinf(high) ? 2 * precision : (low + high) / 2;
  }
  return weights;
}

/// Of the Kullback-Leibler divergence, for places stored as x, y, x, y...
std::vector<double> gradient(const std::vector<double>& affinities,
                             const std::vector<double>& places, double exaggeration) {
  const std::size_t count = places.size() / 2;
  std::vector<double> pull(places.size());
  std::vector<double> push(places.size());
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = i + 1; j < count; ++j) {
      const double dx = places[2 * i] - places[2 * j];
      const double dy = places[2 * i + 1] - places[2 * j + 1];
      const double closeness = 1 / (1 + dx * dx + dy * dy);
      total += 2 * closeness;
      const auto act = [&](std::vector<double>& forces, double strength) {
        forces[2 * i] += strength * dx;
        forces[2 * i + 1] += strength * dy;
        forces[2 * j] -= strength * dx;
        forces[2 * j + 1] -= strength * dy;
      };
      act(pull, affinities[i * count + j] * closeness);
      act(push, closeness * closeness);
    }
  }
  for (std::size_t i = 0; i < pull.size(); ++i)
    pull[i] = 4 * (exaggeration * pull[i] - push[i] / total);
  return pull;
}

}  // namespace

std::vector<double> tsne_affinities(const Matrix& points, double perplexity) {
  const std::size_t count = points.size();
  std::vector<double> affinities(count * count);
  for (std::size_t i = 0; count > 1 && i < count; ++i) {
    std::vector<double> squares;
    for (std::size_t j = 0; j < count; ++j) {
      if (j != i) squares.push_back(squared_distance(points[i], points[j]));
    }
    const auto weights = neighbour_weights(squares, perplexity);
    for (std::size_t other = 0; other < weights.size(); ++other) {
      const std::size_t j = other < i ? other : other + 1;
      affinities[i * count + j] += weights[other] / (2 * static_cast<double>(count));
      affinities[j * count + i] = affinities[i * count + j];
    }
  }
  return affinities;
}

std::vector<eval::Point> tsne(const Matrix& points, const TsneSettings& settings) {
  if (points.size() < 2) return std::vector<eval::Point>(points.size());
  const auto count = static_cast<double>(points.size());
  const auto affinities =
      tsne_affinities(points, std::min(settings.perplexity, std::max(1.0, (count - 1) / 3)));
  const double rate = std::max(count / kExaggeration / 4, 50.0);

  sim::Draws draws(settings.seed, 0);
  std::vector<double> places(2 * points.size());
  for (double& place : places) place = 1e-4 * draws.normal();
  std::vector<double> moves(places.size());
  std::vector<double> gains(places.size(), 1);
  for (std::size_t iteration = 0; iteration < settings.iterations; ++iteration) {
    const bool early = iteration < settings.iterations / 4;
    const auto slopes = gradient(affinities, places, early ? kExaggeration : 1);
    for (std::size_t i = 0; i < places.size(); ++i) {
      gains[i] = std::max(moves[i] * slopes[i] < 0 ? gains[i] + 0.2 : gains[i] * 0.8, 0.01);
      moves[i] = (early ? 0.5 : 0.8) * moves[i] - rate * gains[i] * slopes[i];
      places[i] += moves[i];
    }
  }
  std::vector<eval::Point> result(points.size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = {places[2 * i], places[2 * i + 1]};
  return result;
}

}  // namespace samepulse::reproduce
