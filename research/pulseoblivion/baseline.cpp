#include "pulseoblivion/baseline.hpp"

#include <algorithm>
#include <numeric>

#include "core/signal/beat_stream.hpp"
#include "core/signal/statistics.hpp"
#include "pulseoblivion/coiflet.hpp"
#include "pulseoblivion/mutual_information.hpp"

namespace samepulse::pulseoblivion {
namespace {

/// At the core's own rate, a beat has too few coefficients to choose 150 from.
constexpr double kRateHz = 250;

std::vector<float> coefficients(std::span<const float> beat) {
  const std::vector<double> coarse(beat.begin(), beat.end());
  std::vector<double> fine(
      signal::samples_in(static_cast<double>(beat.size()) / signal::kBeatRateHz, kRateHz));
  for (std::size_t i = 0; i < fine.size(); ++i)
    fine[i] = signal::interpolate(coarse, static_cast<double>(i) * signal::kBeatRateHz / kRateHz);
  return coiflet_transform(fine);
}

std::vector<std::size_t> most_telling(const reproduce::Matrix& beats,
                                      std::span<const std::size_t> people) {
  std::vector<std::vector<double>> columns;
  for (std::size_t row = 0; row < beats.size(); ++row) {
    const auto values = coefficients(beats[row]);
    columns.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) columns[i].push_back(values[i]);
  }
  std::vector<double> information(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    information[i] = mutual_information(columns[i], people);
  std::vector<std::size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-information[i], i); });
  order.resize(std::min(order.size(), Baseline::kFeatures));
  return order;
}

}  // namespace

Baseline::Baseline(const reproduce::Matrix& beats, std::span<const std::size_t> people)
    : chosen_(most_telling(beats, people)), components_(features(beats), kComponents) {}

std::vector<float> Baseline::features(std::span<const float> beat) const {
  const auto all = coefficients(beat);
  std::vector<float> kept(chosen_.size());
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = all[chosen_[i]];
  return kept;
}

reproduce::Matrix Baseline::features(const reproduce::Matrix& beats) const {
  reproduce::Matrix rows{chosen_.size()};
  for (std::size_t row = 0; row < beats.size(); ++row) rows.add(features(beats[row]));
  return rows;
}

std::vector<float> Baseline::encode(std::span<const float> beat) const {
  return components_.transform(features(beat));
}

}  // namespace samepulse::pulseoblivion
