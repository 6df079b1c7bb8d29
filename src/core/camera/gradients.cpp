#include "core/camera/gradients.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace samepulse::camera {
namespace {

using std::size_t;

/// Directions are 20° apart. Two opposite ones share an axis.
constexpr int kAxes = 9;
constexpr int kDirections = 2 * kAxes;
/// A block lies in four squares of 2×2 blocks, and is normalised by each.
constexpr size_t kSquares = 4;
constexpr size_t kFeatures = kDirections + kAxes + kSquares;

/// The tangents of 10°, 30°, 50° and 70°, which part the directions of a quadrant.
constexpr std::array kBorders{0.176327F, 0.577350F, 1.191754F, 2.747477F};
/// The most that one direction counts, in shares of its square's root energy.
constexpr float kClip = 0.2F;
constexpr float kLeastEnergy = 1e-4F;
/// 2 over the root of the number of directions.
constexpr float kTextureWeight = 0.4714F;

/// The gradients of cells 1 to `end` of a row. It has no branch, and so runs in vectors.
void take_slopes(const float* __restrict row, size_t stride, size_t end, float* __restrict lengths,
                 int* __restrict directions) {
  const float* above = row - stride;
  const float* below = row + stride;
  for (size_t x = 1; x < end; ++x) {
    const float across = row[x + 1] - row[x - 1];
    const float down = below[x] - above[x];
    lengths[x] = std::sqrt(across * across + down * down);
    int steps = 0;
    for (const float border : kBorders) steps += std::abs(down) > border * std::abs(across) ? 1 : 0;
    const int axis = across * down < 0 ? kAxes - steps : steps;
    // Levels are whole, so `across` counts here only where `down` is zero.
    const int direction = 256 * down + across < 0 ? axis + kAxes : axis;
    directions[x] = direction == kDirections ? 0 : direction;
  }
}

/// A cell is shared between the two blocks whose centres are nearest.
struct Share {
  /// The first of them, counted from the spare one.
  size_t block;
  float of_second;

  explicit Share(size_t cell)
      : block((cell + Gradients::kBlockSide / 2) / Gradients::kBlockSide),
        of_second((static_cast<float>((cell + Gradients::kBlockSide / 2) % Gradients::kBlockSide) +
                   0.5F) /
                  Gradients::kBlockSide) {}
};

}  // namespace

void Gradients::measure(std::span<const float> cells, size_t columns) {
  const auto inner_blocks = [](size_t length) {
    return (length + kBlockSide / 2) / kBlockSide - 2;
  };
  columns_ = inner_blocks(columns);
  rows_ = inner_blocks(cells.size() / columns);
  count(cells, columns);
  normalise();
}

float* Gradients::histogram(size_t row, size_t column) {
  return &histograms_[((row + 1) * (columns_ + 4) + column + 1) * kDirections];
}

void Gradients::count(std::span<const float> cells, size_t columns) {
  const size_t right = std::min((columns_ + 2) * kBlockSide, columns) - 1;
  const size_t bottom = std::min((rows_ + 2) * kBlockSide, cells.size() / columns) - 1;
  const size_t line_size = (columns_ + 4) * kDirections;
  lengths_.resize(columns);
  directions_.resize(columns);
  histograms_.assign((rows_ + 4) * line_size, 0);
  for (size_t y = 1; y < bottom; ++y) {
    take_slopes(&cells[y * columns], columns, right, lengths_.data(), directions_.data());
    line_.assign(line_size, 0);
    // Neighbours mostly add to the same bins, and would wait for one another.
    for (size_t first = 1; first <= kBlockSide; ++first) {
      const Share share(first);
      float* bins = &line_[share.block * kDirections];
      for (size_t x = first; x < right; x += kBlockSide, bins += kDirections) {
        const float length = lengths_[x];
        bins[directions_[x]] += (1 - share.of_second) * length;
        bins[directions_[x] + kDirections] += share.of_second * length;
      }
    }
    const Share share(y);
    const float* __restrict line = line_.data();
    float* __restrict above = &histograms_[share.block * line_size];
    float* __restrict below = &histograms_[(share.block + 1) * line_size];
    for (size_t i = 0; i < line_size; ++i) {
      above[i] += (1 - share.of_second) * line[i];
      below[i] += share.of_second * line[i];
    }
  }
}

void Gradients::normalise() {
  const size_t across = columns_ + 2;
  energies_.assign((rows_ + 2) * across, 0);
  for (size_t i = 0; i < energies_.size(); ++i) {
    const float* bins = histogram(i / across, i % across);
    for (int axis = 0; axis < kAxes; ++axis) {
      const float both_ways = bins[axis] + bins[axis + kAxes];
      energies_[i] += both_ways * both_ways;
    }
  }

  features_.assign(kFeatures * plane_size(), 0);
  for (size_t y = 0; y < rows_; ++y) {
    for (size_t x = 0; x < columns_; ++x) {
      std::array<float, kDirections + kAxes> counts{};
      std::copy_n(histogram(y + 1, x + 1), kDirections, counts.begin());
      for (int axis = 0; axis < kAxes; ++axis)
        counts[kDirections + axis] = counts[axis] + counts[axis + kAxes];

      std::array<float, kFeatures> features{};
      // The model has them in this order: lower right, upper right, lower left, upper left.
      for (size_t square = 0; square < kSquares; ++square) {
        const float* corner = &energies_[(y + 1 - square % 2) * across + x + 1 - square / 2];
        const float scale = 1 / std::sqrt(corner[0] + corner[1] + corner[across] +
                                          corner[across + 1] + kLeastEnergy);
        float texture = 0;
        for (size_t i = 0; i < counts.size(); ++i) {
          const float part = std::min(scale * counts[i], kClip) / 2;
          features[i] += part;
          texture += i < kDirections ? part : 0;
        }
        features[counts.size() + square] = kTextureWeight * texture;
      }
      for (size_t i = 0; i < kFeatures; ++i)
        features_[i * plane_size() + y * stride() + kMargin + x] = features[i];
    }
  }
}

}  // namespace samepulse::camera
