#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

namespace samepulse::sim {

/// Random numbers that are the same on every platform, which the distributions of <random> aren't.
/// Each is a function of the seed and an index, so any can be had in any order.
class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(mix(seed)) {}

  /// An independent series.
  [[nodiscard]] Random branch(std::uint64_t key) const { return Random(seed_ ^ mix(~key)); }
  [[nodiscard]] Random branch(std::string_view name) const {
    Random result = *this;
    for (const char letter : name) result = result.branch(static_cast<unsigned char>(letter));
    return result;
  }

  /// From 0 up to 1.
  [[nodiscard]] double uniform(std::int64_t index) const {
    return static_cast<double>(bits(index) >> 11U) * 0x1p-53;
  }

  /// Nearly normal, with a variance of 1: the sum of four uniform numbers. It stays within ±3.5.
  [[nodiscard]] double normal(std::int64_t index) const {
    const std::uint64_t word = bits(index);
    double sum = 0;
    for (unsigned shift = 0; shift < 64; shift += 16) {
      sum += static_cast<double>((word >> shift) & 0xFFFFU);
    }
    return (sum / 0xFFFF - 2) * std::sqrt(3.0);
  }

  /// A smooth curve with a variance near 1, which takes a new course at each whole `position`.
  [[nodiscard]] double smooth(double position) const {
    const auto i = static_cast<std::int64_t>(std::floor(position));
    const double u = position - static_cast<double>(i);
    const double v = 1 - u;
    // A cubic B-spline, which keeps 48% of its knots' variance.
    const double spline = v * v * v * normal(i - 1) + (4 - 3 * u * u * (1 + v)) * normal(i) +
                          (4 - 3 * v * v * (1 + u)) * normal(i + 1) + u * u * u * normal(i + 2);
    return spline / 6 * 1.444;
  }

 private:
  /// SplitMix64's output function (Steele, Lea and Flood, 2014).
  static std::uint64_t mix(std::uint64_t word) {
    word = (word ^ (word >> 30U)) * 0xBF58476D1CE4E5B9U;
    word = (word ^ (word >> 27U)) * 0x94D049BB133111EBU;
    return word ^ (word >> 31U);
  }

  [[nodiscard]] std::uint64_t bits(std::int64_t index) const {
    return mix(seed_ + (static_cast<std::uint64_t>(index) + 1) * 0x9E3779B97F4A7C15U);
  }

  std::uint64_t seed_;
};

}  // namespace samepulse::sim
