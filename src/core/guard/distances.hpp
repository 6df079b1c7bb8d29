#pragma once

#include <cstddef>
#include <span>

/// Vector code for rows of distances, whose length is a multiple of `kRowStep`.
namespace samepulse::guard::distances {

inline constexpr std::size_t kRowStep = 16;

/// From `point` to each column of `points`, which has a row of `stride` for each dimension. One
/// that is no finite number becomes the largest float.
void measure(std::span<const float> point, const float* points, std::size_t stride,
             std::span<float> row);

struct Split {
  unsigned within = 0;
  float farthest_within = 0;
  float nearest_beyond = 0;
};
/// Parts the distances up to `radius` from those beyond it.
Split split(std::span<const float> row, float radius);

struct Total {
  unsigned count = 0;
  float sum = 0;
};
/// Adds up the greater of `first[i]` and `second[i]` wherever `row[i]` is up to `radius`.
Total add_greater(std::span<const float> row, float radius, const float* first,
                  const float* second);

}  // namespace samepulse::guard::distances
