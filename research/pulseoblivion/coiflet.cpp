#include "pulseoblivion/coiflet.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace samepulse::pulseoblivion {
namespace {

constexpr std::size_t kTaps = 6;
using Filter = std::array<double, kTaps>;

/// Daubechies, Ten Lectures on Wavelets, section 8.2.
Filter low_pass() {
  const double root = std::sqrt(7.0);
  Filter filter{root - 3, 1 - root, 14 - 2 * root, 14 + 2 * root, 5 + root, 1 - root};
  for (double& tap : filter) tap *= std::numbers::sqrt2 / 32;
  return filter;
}

/// Filters, and keeps every second value.
std::vector<double> halve(const std::vector<double>& values, const Filter& filter) {
  const std::ptrdiff_t count = std::ssize(values);
  std::vector<double> result((values.size() + kTaps - 1) / 2);
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (std::size_t tap = 0; tap < kTaps; ++tap) {
      auto at = static_cast<std::ptrdiff_t>(2 * i + 1) - static_cast<std::ptrdiff_t>(tap);
      if (at < 0) at = -1 - at;
      if (at >= count) at = 2 * count - 1 - at;
      result[i] += filter[tap] * values[static_cast<std::size_t>(at)];
    }
  }
  return result;
}

}  // namespace

std::vector<float> coiflet_transform(std::span<const double> values) {
  const Filter low = low_pass();
  Filter high{};
  for (std::size_t i = 0; i < kTaps; ++i) high[i] = (i % 2 == 0 ? -1 : 1) * low[kTaps - 1 - i];

  std::vector<double> approximation(values.begin(), values.end());
  std::vector<float> coefficients;
  for (std::size_t span = 2 * (kTaps - 1); span <= values.size(); span *= 2) {
    const auto details = halve(approximation, high);
    coefficients.insert(coefficients.begin(), details.begin(), details.end());
    approximation = halve(approximation, low);
  }
  coefficients.insert(coefficients.begin(), approximation.begin(), approximation.end());
  return coefficients;
}

}  // namespace samepulse::pulseoblivion
