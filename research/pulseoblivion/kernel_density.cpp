#include "pulseoblivion/kernel_density.hpp"

#include <cmath>
#include <numbers>

#include "core/signal/statistics.hpp"

namespace samepulse::pulseoblivion {

double scott_bandwidth(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const auto count = static_cast<double>(values.size());
  return signal::moments(values).deviation * std::sqrt(count / (count - 1)) * std::pow(count, -0.2);
}

double kernel_density(std::span<const double> values, double bandwidth, double at) {
  double sum = 0;
  for (const double value : values) sum += std::exp(-std::pow((value - at) / bandwidth, 2) / 2);
  return sum / (static_cast<double>(values.size()) * bandwidth * std::sqrt(2 * std::numbers::pi));
}

}  // namespace samepulse::pulseoblivion
