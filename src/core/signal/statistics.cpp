#include "core/signal/statistics.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace samepulse::signal {

double mean(Values values) {
  if (values.empty()) return 0;
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

Moments moments(Values values) {
  Moments result{.mean = mean(values)};
  double second = 0;
  double third = 0;
  double fourth = 0;
  for (const double value : values) {
    const double centred = value - result.mean;
    const double square = centred * centred;
    second += square;
    third += square * centred;
    fourth += square * square;
  }
  if (second * second == 0) return result;
  const auto count = static_cast<double>(values.size());
  result.deviation = std::sqrt(second / count);
  result.skewness = third / (second * result.deviation);
  result.excess_kurtosis = count * fourth / (second * second) - 3;
  return result;
}

double median(std::span<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return (*middle + *std::max_element(values.begin(), middle)) / 2;
}

double dot(Values first, Values second) {
  // Independent sums, which the compiler may keep in vector registers.
  constexpr std::size_t kLanes = 4;
  std::array<double, kLanes> sums{};
  const std::size_t size = std::min(first.size(), second.size());
  std::size_t i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      sums[lane] += first[i + lane] * second[i + lane];
  }
  for (; i < size; ++i) sums[0] += first[i] * second[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double cosine_similarity(Values first, Values second) {
  const double norms = std::sqrt(dot(first, first) * dot(second, second));
  return norms > 0 ? dot(first, second) / norms : 0;
}

double pearson(Values first, Values second) {
  const double first_mean = mean(first);
  const double second_mean = mean(second);
  double product = 0;
  double first_square = 0;
  double second_square = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double a = first[i] - first_mean;
    const double b = second[i] - second_mean;
    product += a * b;
    first_square += a * a;
    second_square += b * b;
  }
  const double norms = std::sqrt(first_square * second_square);
  return norms > 0 ? product / norms : 0;
}

void standardise(std::span<double> values) {
  const double centre = mean(values);
  for (double& value : values) value -= centre;
  const double energy = dot(values, values);
  const double scale = energy > 0 ? std::sqrt(static_cast<double>(values.size()) / energy) : 0;
  for (double& value : values) value *= scale;
}

void detrend(std::span<double> values, int degree) {
  const auto count = static_cast<double>(values.size());
  const auto remove = [&](auto term) {
    double product = 0;
    double energy = 0;
    for (double u = (1 - count) / 2; const double value : values) {
      product += value * term(u);
      energy += term(u) * term(u);
      ++u;
    }
    const double weight = energy > 0 ? product / energy : 0;
    for (double u = (1 - count) / 2; double& value : values) value -= weight * term(u++);
  };
  // These polynomials are orthogonal on an even grid.
  remove([](double) { return 1.0; });
  remove([](double u) { return u; });
  if (degree > 1) remove([=](double u) { return u * u - (count * count - 1) / 12; });
}

double interpolate(Values values, double position) {
  if (position <= 0) return values.front();
  const auto index = static_cast<std::size_t>(position);
  if (index + 1 >= values.size()) return values.back();
  const double fraction = position - static_cast<double>(index);
  return values[index] + fraction * (values[index + 1] - values[index]);
}

double peak_offset(double before, double at, double after) {
  const double curvature = before - 2 * at + after;
  return curvature < 0 ? std::clamp((before - after) / (2 * curvature), -0.5, 0.5) : 0;
}

}  // namespace samepulse::signal
