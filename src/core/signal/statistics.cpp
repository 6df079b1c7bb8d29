#include "core/signal/statistics.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace samepulse::signal {
namespace {

/// Of `term(i)` for each i below `count`, in independent sums that the compiler may keep in a
/// vector register.
template <typename Real>
Real sum_of(std::size_t count, auto term) {
  constexpr std::size_t kLanes = 32 / sizeof(Real);
  std::array<Real, kLanes> sums{};
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += term(i + lane);
  }
  Real total = sums[0];
  for (; i < count; ++i) total += term(i);
  total += sums[1];
#pragma GCC unroll 4
  for (std::size_t lane = 2; lane < kLanes; lane += 2) total += sums[lane] + sums[lane + 1];
  return total;
}

template <typename Real>
Real mean_of(std::span<const Real> values) {
  if (values.empty()) return 0;
  return sum_of<Real>(values.size(), [=](std::size_t i) { return values[i]; }) /
         static_cast<Real>(values.size());
}

template <typename Real>
Moments moments_of(std::span<const Real> values) {
  const Real centre = mean(values);
  const auto count = static_cast<Real>(values.size());
  const Real second = sum_of<Real>(
      values.size(), [=](std::size_t i) { return (values[i] - centre) * (values[i] - centre); });
  if (second < std::numeric_limits<Real>::min()) return {.mean = centre};
  const Real deviation = std::sqrt(second / count);
  // In deviations, whose powers stay within a float's range.
  const Real scale = 1 / deviation;
  Real third = 0;
  Real fourth = 0;
  for (const Real value : values) {
    const Real score = (value - centre) * scale;
    third += score * score * score;
    fourth += (score * score) * (score * score);
  }
  return {centre, deviation, third / count, fourth / count - 3};
}

template <typename Real>
Real median_of(std::span<Real> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return (*middle + *std::max_element(values.begin(), middle)) / 2;
}

template <typename Real>
Real dot_of(std::span<const Real> first, std::span<const Real> second) {
  return sum_of<Real>(std::min(first.size(), second.size()),
                      [=](std::size_t i) { return first[i] * second[i]; });
}

template <typename Real>
void standardise_in(std::span<Real> values) {
  const Real centre = mean(values);
  for (Real& value : values) value -= centre;
  const Real energy = dot(values, values);
  const Real scale =
      std::isnormal(energy) ? std::sqrt(static_cast<Real>(values.size())) / std::sqrt(energy) : 0;
  for (Real& value : values) value *= scale;
}

template <typename Real>
void detrend_in(std::span<Real> values, int degree) {
  const auto size = static_cast<int>(values.size());
  const auto count = static_cast<Real>(size);
  const auto remove = [&](auto term, Real energy) {
    const auto at = [=](int i) { return term(static_cast<Real>(i) - (count - 1) / 2); };
    const Real product = sum_of<Real>(
        values.size(), [=](std::size_t i) { return values[i] * at(static_cast<int>(i)); });
    const Real weight = energy > 0 ? product / energy : 0;
    for (int i = 0; i < size; ++i) values[static_cast<std::size_t>(i)] -= weight * at(i);
  };
  // Gram's polynomials, which are orthogonal on an even grid.
  const Real variance = (count * count - 1) / 12;
  remove([](Real) { return Real{1}; }, count);
  remove([](Real u) { return u; }, count * variance);
  if (degree > 1)
    remove([=](Real u) { return u * u - variance; }, count * variance * (count * count - 4) / 15);
}

template <typename Real>
Real cosine_of(std::span<const Real> first, std::span<const Real> second) {
  const Real norms = std::sqrt(dot(first, first) * dot(second, second));
  return norms > 0 ? dot(first, second) / norms : 0;
}

template <typename Real>
Real interpolate_in(std::span<const Real> values, Real position) {
  if (position <= 0) return values.front();
  const auto index = static_cast<std::size_t>(position);
  if (index + 1 >= values.size()) return values.back();
  const Real fraction = position - static_cast<Real>(index);
  return values[index] + fraction * (values[index + 1] - values[index]);
}

}  // namespace

// clang-format off
Moments moments(Values values) { return moments_of(values); }
Moments moments(Samples values) { return moments_of(values); }
double mean(Values values) { return mean_of(values); }
float mean(Samples values) { return mean_of(values); }
double median(std::span<double> values) { return median_of(values); }
float median(std::span<float> values) { return median_of(values); }
double dot(Values first, Values second) { return dot_of(first, second); }
float dot(Samples first, Samples second) { return dot_of(first, second); }
double cosine_similarity(Values first, Values second) { return cosine_of(first, second); }
float cosine_similarity(Samples first, Samples second) { return cosine_of(first, second); }
void standardise(std::span<double> values) { standardise_in(values); }
void standardise(std::span<float> values) { standardise_in(values); }
void detrend(std::span<double> values, int degree) { detrend_in(values, degree); }
void detrend(std::span<float> values, int degree) { detrend_in(values, degree); }
double interpolate(Values values, double position) { return interpolate_in(values, position); }
float interpolate(Samples values, float position) { return interpolate_in(values, position); }
// clang-format on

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

double peak_offset(double before, double at, double after) {
  const double curvature = before - 2 * at + after;
  return curvature < 0 ? std::clamp((before - after) / (2 * curvature), -0.5, 0.5) : 0;
}

}  // namespace samepulse::signal
