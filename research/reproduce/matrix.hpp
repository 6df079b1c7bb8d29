#pragma once

#include <span>
#include <vector>

namespace samepulse::reproduce {

/// Points, one a row.
struct Matrix {
  std::size_t width = 0;
  std::vector<float> values{};

  [[nodiscard]] std::size_t size() const { return width == 0 ? 0 : values.size() / width; }
  [[nodiscard]] std::span<const float> operator[](std::size_t row) const {
    return std::span(values).subspan(row * width, width);
  }
  void add(std::span<const float> row) { values.insert(values.end(), row.begin(), row.end()); }
};

inline double squared_distance(std::span<const float> first, std::span<const float> second) {
  double sum = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double difference = static_cast<double>(first[i]) - second[i];
    sum += difference * difference;
  }
  return sum;
}

}  // namespace samepulse::reproduce
