#include "core/camera/gradients.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#define HWY_TARGET_INCLUDE "core/camera/gradients.cpp"
#include "core/camera/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace samepulse::camera::HWY_NAMESPACE {
namespace {

constexpr size_t kSide = Gradients::kBlockSide;
/// Directions are 20° apart. Two opposite ones share an axis.
constexpr size_t kAxes = 9;
constexpr size_t kDirections = 2 * kAxes;
/// A block lies in four squares of 2×2 blocks, and is normalised by each.
constexpr size_t kSquares = 4;
static_assert(Gradients::kFeatures == kDirections + kAxes + kSquares);

/// The tangents of 10°, 30°, 50° and 70°, which part the directions of a quadrant.
constexpr std::array kBorders{0.176327F, 0.577350F, 1.191754F, 2.747477F};
/// The most that one direction counts, in shares of its square's root energy.
constexpr float kClip = 0.2F;
constexpr float kLeastEnergy = 1e-4F;
/// 2 over the root of the number of directions.
constexpr float kTextureWeight = 0.4714F;

/// Each direction's counts, for every block of the picture and a spare one all around.
struct Histograms {
  size_t rows;
  size_t columns;
  float* counts = nullptr;

  [[nodiscard]] size_t stride() const { return in_whole_vectors(columns) + kMostLanes; }
  [[nodiscard]] size_t size() const { return rows * kDirections * stride(); }
  [[nodiscard]] float* row(size_t y, size_t direction) const {
    return counts + (y * kDirections + direction) * stride();
  }
};

/// Upper left, upper right, lower left and lower right.
constexpr size_t kCorners = 4;

/// For each cell of a gap between the centres of four blocks, row after row: each block's share.
constexpr auto kShares = [] {
  std::array<std::array<float, kCorners>, kSide * kSide> shares{};
  for (size_t y = 0; y < kSide; ++y) {
    for (size_t x = 0; x < kSide; ++x) {
      const float lower = (static_cast<float>(y) + 0.5F) / kSide;
      const float right = (static_cast<float>(x) + 0.5F) / kSide;
      shares[y * kSide + x] = {(1 - lower) * (1 - right), (1 - lower) * right, lower * (1 - right),
                               lower * right};
    }
  }
  return shares;
}();

/// Counts the cells of a row of gaps. One addition of a vector shares a cell among its four blocks.
class GapCounter {
 public:
  explicit GapCounter(const Histograms& histograms)
      : gaps_(histograms.columns - 1),
        direction_step_(kCorners * histograms.stride()),
        lengths_(gaps_ * kSide),
        places_(lengths_.size()),
        corners_(kDirections * direction_step_) {}

  /// Takes the gradients of cells 1 to `end` of a row.
  HWY_NOINLINE void take_slopes(const float* row, size_t stride, size_t end) {
    const hn::RebindToSigned<decltype(kTag)> integers;
    const auto whole = [&](size_t value)
                           HWY_ATTR { return hn::Set(integers, static_cast<std::int32_t>(value)); };
    const auto where = [&](auto mask) HWY_ATTR { return hn::RebindMask(integers, mask); };
    const auto step = whole(direction_step_);
    const auto half_turn = whole(kAxes * direction_step_);
    float* lengths = &lengths_[kSide / 2];
    std::int32_t* places = &places_[kSide / 2];
    for (size_t next = 1; next < end; next += kLanes) {
      const size_t x = std::min(next, end - kLanes);
      const Vector across = load(row + x + 1) - load(row + x - 1);
      const Vector down = load(row + stride + x) - load(row - stride + x);
      store(hn::Sqrt(hn::MulAdd(across, across, down * down)), lengths + x);
      const auto beyond = [&](size_t border) HWY_ATTR {
        return hn::IfThenElseZero(where(hn::Abs(down) > all(kBorders[border]) * hn::Abs(across)),
                                  step);
      };
      const auto steps = (beyond(0) + beyond(1)) + (beyond(2) + beyond(3));
      const auto axis = hn::IfThenElse(where(across * down < all(0)), half_turn - steps, steps);
      // Levels are whole, so `across` counts here only where `down` is zero.
      const auto backward = where(hn::MulAdd(all(256), down, across) < all(0));
      const auto place = axis + hn::IfThenElseZero(backward, half_turn);
      hn::StoreU(hn::IfThenZeroElse(place == half_turn + half_turn, place), integers, places + x);
    }
  }

  /// Adds the row whose slopes were taken, which is the gaps' `y`th.
  HWY_NOINLINE void add_row(size_t y) {
    const hn::CappedTag<float, kCorners> tag;

    const size_t gaps = gaps_;
    // Neighbours mostly add to the same counts, and would wait for one another.
    for (size_t x = 0; x < kSide; ++x) {
      const float* lengths = &lengths_[x];
      const std::int32_t* places = &places_[x];
      for (size_t corner = 0; corner < kCorners; corner += hn::Lanes(tag)) {
        const auto share = hn::LoadU(tag, &kShares[y * kSide + x][corner]);
        float* first = &corners_[kCorners + corner];
#pragma GCC unroll 4
        for (size_t gap = 0; gap < gaps; ++gap) {
          float* counts = first + gap * kCorners + places[gap * kSide];
          const auto length = hn::Set(tag, lengths[gap * kSide]);
          hn::StoreU(hn::MulAdd(share, length, hn::LoadU(tag, counts)), tag, counts);
        }
      }
    }
  }

  /// Hands the counts to the rows of blocks `y` and `y` + 1, and starts again.
  void move_to(const Histograms& histograms, size_t y) {
    for (size_t direction = 0; direction < kDirections; ++direction) {
      float* upper = histograms.row(y, direction);
      float* lower = histograms.row(y + 1, direction);
      for (size_t x = 0; x < histograms.columns; x += kLanes) {
        const float* corners = &corners_[direction * direction_step_ + x * kCorners];
        Vector before[kCorners];
        Vector after[kCorners];
        hn::LoadInterleaved4(kTag, corners, before[0], before[1], before[2], before[3]);
        hn::LoadInterleaved4(kTag, corners + kCorners, after[0], after[1], after[2], after[3]);
        store(load(upper + x) + before[1] + after[0], upper + x);
        store(before[3] + after[2], lower + x);
      }
    }
    std::ranges::fill(corners_, 0.0F);
  }

 private:
  size_t gaps_;
  size_t direction_step_;
  /// For each cell of a row of gaps: its gradient's length, and its direction's place in
  /// `corners_`.
  WipedVector<float> lengths_;
  WipedVector<std::int32_t> places_;
  /// [direction, gap, corner], with an empty gap first.
  WipedVector<float> corners_;
};

void count(std::span<const float> cells, size_t columns, const Histograms& histograms) {
  const size_t right = std::min((histograms.columns - 2) * kSide, columns) - 1;
  const size_t bottom = std::min((histograms.rows - 2) * kSide, cells.size() / columns) - 1;
  GapCounter counter(histograms);
  for (size_t y = 1; y < bottom; ++y) {
    // The first gap begins at the centre of the spare block.
    const size_t below_centre = y + kSide / 2;
    counter.take_slopes(&cells[y * columns], columns, right);
    counter.add_row(below_centre % kSide);
    if (below_centre % kSide == kSide - 1 || y == bottom - 1)
      counter.move_to(histograms, below_centre / kSide);
  }
}

WipedVector<float> energies_of(const Histograms& histograms) {
  WipedVector<float> energies(histograms.rows * histograms.stride());
  for (size_t y = 0; y < histograms.rows; ++y) {
    for (size_t x = 0; x < histograms.columns; x += kLanes) {
      Vector energy = all(0);
      for (size_t axis = 0; axis < kAxes; ++axis) {
        const Vector both_ways =
            load(histograms.row(y, axis) + x) + load(histograms.row(y, axis + kAxes) + x);
        energy = hn::MulAdd(both_ways, both_ways, energy);
      }
      store(energy, &energies[y * histograms.stride() + x]);
    }
  }
  return energies;
}

/// The features of a vector of blocks, `step` apart, from their counts and each square's scale.
HWY_INLINE void normalise(const float* counts, size_t direction_step,
                          const Vector (&scales)[kSquares], float* features, size_t step) {
  Vector textures[kSquares];
  for (Vector& texture : textures) texture = all(0);
  const auto clipped = [&](Vector counted, bool is_texture) HWY_ATTR {
    Vector sum = all(0);
    for (size_t square = 0; square < kSquares; ++square) {
      const Vector part = hn::Min(scales[square] * counted, all(kClip));
      sum += part;
      if (is_texture) textures[square] += part;
    }
    return all(0.5F) * sum;
  };
  for (size_t axis = 0; axis < kAxes; ++axis) {
    const Vector forward = load(counts + axis * direction_step);
    const Vector backward = load(counts + (axis + kAxes) * direction_step);
    store(clipped(forward, true), features + axis * step);
    store(clipped(backward, true), features + (axis + kAxes) * step);
    store(clipped(forward + backward, false), features + (axis + kDirections) * step);
  }
  for (size_t square = 0; square < kSquares; ++square)
    store(all(kTextureWeight / 2) * textures[square],
          features + (kDirections + kAxes + square) * step);
}

void measure(const Gradients& shape, std::span<const float> cells, size_t columns,
             WipedVector<float>& counts, WipedVector<float>& features) {
  // Around the features lie the picture's outermost blocks, and then the spare ones.
  constexpr size_t kBorder = 2;
  Histograms histograms{shape.rows() + 2 * kBorder, shape.columns() + 2 * kBorder};
  counts.clear();
  counts.resize(histograms.size());
  histograms.counts = counts.data();
  count(cells, columns, histograms);

  const WipedVector<float> energies = energies_of(histograms);
  const size_t stride = histograms.stride();
  features.clear();
  features.resize(Gradients::kFeatures * shape.plane_size());
  for (size_t y = 0; y < shape.rows(); ++y) {
    for (size_t x = 0; x < shape.columns(); x += kLanes) {
      const auto inside = hn::FirstN(kTag, std::min(kLanes, shape.columns() - x));
      Vector scales[kSquares];
      // The model has them in this order: lower right, upper right, lower left, upper left.
      for (size_t square = 0; square < kSquares; ++square) {
        const float* corner =
            &energies[(y + kBorder - square % 2) * stride + x + kBorder - square / 2];
        const Vector energy =
            load(corner) + load(corner + 1) + load(corner + stride) + load(corner + stride + 1);
        scales[square] = hn::IfThenElseZero(inside, all(1) / hn::Sqrt(energy + all(kLeastEnergy)));
      }
      normalise(histograms.row(y + kBorder, 0) + x + kBorder, stride, scales,
                &features[y * shape.stride() + Gradients::kMargin + x], shape.plane_size());
    }
  }
}

}  // namespace
}  // namespace samepulse::camera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::camera {

HWY_EXPORT(measure);
void Gradients::measure(std::span<const float> cells, std::size_t columns) {
  const auto inner_blocks = [](std::size_t length) {
    return (length + kBlockSide / 2) / kBlockSide - 2;
  };
  columns_ = inner_blocks(columns);
  rows_ = inner_blocks(cells.size() / columns);
  HWY_DYNAMIC_DISPATCH(measure)(*this, cells, columns, histograms_, features_);
}

}  // namespace samepulse::camera
#endif
