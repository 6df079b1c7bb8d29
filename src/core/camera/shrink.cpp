#include "core/camera/shrink.hpp"

#include <algorithm>
#include <span>

#define HWY_TARGET_INCLUDE "core/camera/shrink.cpp"
#include "core/camera/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace samepulse::camera::HWY_NAMESPACE {
namespace {

constexpr size_t shrunk(size_t length) {
  return length * 5 / 6;
}

/// Where a cell of the smaller picture lies in the larger. Their first and last cells coincide.
struct Between {
  size_t first;
  float along;

  Between(size_t cell, size_t length) {
    const double place =
        static_cast<double>(cell * (length - 1)) / static_cast<double>(shrunk(length) - 1);
    first = std::min(static_cast<size_t>(place), length - 2);
    along = static_cast<float>(place - static_cast<double>(first));
  }
};

HWY_INLINE void blend_rows(const float* above, size_t columns, float along, float* line) {
  for (size_t next = 0; next < columns; next += kLanes) {
    const size_t x = std::min(next, columns - kLanes);
    store(load(above + x) + all(along) * (load(above + columns + x) - load(above + x)), line + x);
  }
}

HWY_INLINE void blend_neighbours(const float* line, std::span<const size_t> starts,
                                 const float* skips, const float* alongs, float* row) {
  for (size_t i = 0, x = 0; i < starts.size(); ++i, x += kLanes) {
    const Vector skipped = load(skips + x);
    const auto pick = [&](const float* from) HWY_ATTR {
      return hn::IfThenElse(skipped == all(0), load(from),
                            hn::IfThenElse(skipped == all(1), load(from + 1), load(from + 2)));
    };
    const Vector left = pick(line + starts[i]);
    const Vector right = pick(line + starts[i] + 1);
    store(hn::Floor(left + load(alongs + x) * (right - left) + all(0.5F)), row + x);
  }
}

void shrink(WipedVector<float>& cells, size_t& columns) {
  const size_t rows = cells.size() / columns;
  const size_t width = shrunk(columns);
  // The cells of a vector come from as many neighbours, among which at most two are skipped.
  WipedVector<size_t> starts;
  WipedVector<float> skips(in_whole_vectors(width));
  WipedVector<float> alongs(skips.size());
  for (size_t x = 0; x < width; ++x) {
    const Between across(x, columns);
    if (x % kLanes == 0) starts.push_back(across.first);
    skips[x] = static_cast<float>(across.first - starts.back() - x % kLanes);
    alongs[x] = across.along;
  }

  WipedVector<float> line(columns + 2 * kMostLanes);
  for (size_t y = 0; y < shrunk(rows); ++y) {
    const Between down(y, rows);
    blend_rows(&cells[down.first * columns], columns, down.along, line.data());
    // In place: a row's last vector ends before the first row that the next is made from.
    blend_neighbours(line.data(), starts, skips.data(), alongs.data(), &cells[y * width]);
  }
  columns = width;
  cells.resize(shrunk(rows) * width);
}

}  // namespace
}  // namespace samepulse::camera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::camera {

HWY_EXPORT(shrink);
void shrink(WipedVector<float>& cells, std::size_t& columns) {
  HWY_DYNAMIC_DISPATCH(shrink)(cells, columns);
}

}  // namespace samepulse::camera
#endif
