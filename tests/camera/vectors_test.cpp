// The work on pictures, on every instruction set, against plain definitions.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/camera/correlation.hpp"
#include "core/camera/motion_liveness.hpp"
#include "core/camera/resample.hpp"
#include "core/camera/shrink.hpp"
#include "core/camera/skin.hpp"
#include "support/targets.hpp"

namespace samepulse::camera {
namespace {

template <typename Value>
std::vector<Value> levels(std::size_t count, int most) {
  std::minstd_rand generator(count);
  std::vector<Value> values(count);
  for (Value& value : values) value = static_cast<Value>(generator() % (most + 1));
  return values;
}

/// Also expects the same bits from every instruction set.
template <typename Work>
auto result_of(const Work& work) {
  auto first = work();
  test::on_every_target([&] { EXPECT_EQ(work(), first); });
  return first;
}

/// How much of a pixel lies in one of `cells` cells, in shares of the cell.
double covered(int pixel, double start, double length, std::size_t cell, std::size_t cells) {
  const double step = length / static_cast<double>(cells);
  const double from = start + step * static_cast<double>(cell);
  return std::max(0.0, std::min(from + step, pixel + 1.0) - std::max<double>(from, pixel)) / step;
}

template <typename Sample>
void expect_area_means(int width, std::size_t columns, std::size_t rows) {
  constexpr int kHeight = 23;
  const auto samples =
      levels<Sample>(std::size_t{kHeight} * width, sizeof(Sample) > 1 ? 65535 : 255);
  Picture picture;
  picture.width = width;
  picture.height = kHeight;
  picture.bits = 8 * sizeof(Sample);
  const Picture::Plane plane{reinterpret_cast<const std::uint8_t*>(samples.data()),
                             width * std::ptrdiff_t{sizeof(Sample)}, width, kHeight};
  const Rectangle area{0.3, 1.6, width - 0.3, kHeight - 1.6};
  const auto cells = result_of([&] {
    std::vector<float> result(columns * rows);
    sample_plane(picture, plane, area, columns, result);
    return result;
  });
  for (std::size_t i = 0; i < cells.size(); ++i) {
    double mean = 0;
    for (int y = 0; y < kHeight; ++y) {
      const double down = covered(y, area.top, area.height, i / columns, rows);
      for (int x = 0; x < width && down > 0; ++x)
        mean +=
            down * covered(x, area.left, area.width, i % columns, columns) * samples[y * width + x];
    }
    ASSERT_NEAR(cells[i], mean, std::ldexp(1e-6, picture.bits)) << width << " wide, cell " << i;
  }
}

TEST(Vectors, AverageAreasOfAnyWidthUpToTheLastSample) {
  for (const int width : {13, 32, 33, 75}) {
    expect_area_means<std::uint8_t>(width, 11, 9);
    expect_area_means<std::uint8_t>(width, 1, 1);
    expect_area_means<std::uint16_t>(width, 8, 17);
  }
}

TEST(Vectors, ShrinkByASixthBetweenNeighbours) {
  constexpr std::size_t kRows = 64;
  for (const std::size_t columns : {64, 65, 66, 67, 68, 69, 143}) {
    const auto large = levels<float>(columns * kRows, 255);
    const std::size_t width = columns * 5 / 6;
    const auto small = result_of([&] {
      WipedVector<float> cells(large.begin(), large.end());
      std::size_t shrunk = columns;
      shrink(cells, shrunk);
      EXPECT_EQ(shrunk, width);
      return cells;
    });
    ASSERT_EQ(small.size(), width * 53);
    const auto place = [](std::size_t cell, std::size_t cells, std::size_t length) {
      const double exact =
          static_cast<double>(cell * (length - 1)) / static_cast<double>(cells - 1);
      const std::size_t first = std::min(static_cast<std::size_t>(exact), length - 2);
      return std::pair(first, static_cast<float>(exact - static_cast<double>(first)));
    };
    for (std::size_t i = 0; i < small.size(); ++i) {
      const auto [x, right] = place(i % width, width, columns);
      const auto [y, down] = place(i / width, 53, kRows);
      const float* corner = &large[y * columns + x];
      const float between = std::lerp(std::lerp(corner[0], corner[1], right),
                                      std::lerp(corner[columns], corner[columns + 1], right), down);
      ASSERT_NEAR(small[i], between, 0.501) << columns << " wide, cell " << i;
    }
  }
}

Patch waves(double right, double down) {
  Patch patch;
  patch.visible = {0, 0, Patch::kSide, Patch::kSide};
  for (int y = 0; y < Patch::kSide; ++y) {
    for (int x = 0; x < Patch::kSide; ++x) {
      patch.cells[y * Patch::kSide + x] =
          static_cast<float>(0.5 + 0.2 * std::sin(0.3 * (x - right)) * std::cos(0.23 * (y - down)));
    }
  }
  return patch;
}

TEST(Vectors, FindAShiftInAWholePatchAndInAPart) {
  for (const Patch::Window visible : {Patch::Window{0, 0, 32, 32}, Patch::Window{9, 1, 32, 30}}) {
    Patch moved = waves(0.3, -0.2);
    moved.visible = visible;
    const auto [right, down, residual] = result_of([&] {
      const Motion motion = explain_motion(waves(0, 0), moved);
      return std::tuple(motion.right, motion.down, motion.residual);
    });
    EXPECT_NEAR(right * Patch::kSide, 0.3, 0.01);
    EXPECT_NEAR(down * Patch::kSide, -0.2, 0.01);
    for (const float left_over : residual) ASSERT_NEAR(left_over, 0, 1e-4);
  }
}

TEST(Vectors, CorrelateOnlyWhatBothPatchesShow) {
  const Patch first = waves(0, 0);
  Patch second = waves(2, 1);
  second.visible = {9, 1, 31, 30};
  Correlation shading;
  Correlation edges;
  for (int y = 2; y < 29; ++y) {
    for (int i = y * Patch::kSide + 10; i < y * Patch::kSide + 30; ++i) {
      shading.add(first.cells[i], second.cells[i]);
      for (const int reach : {1, Patch::kSide}) {
        edges.add(first.cells[i + reach] - first.cells[i - reach],
                  second.cells[i + reach] - second.cells[i - reach]);
      }
    }
  }
  EXPECT_NEAR(result_of([&] { return likeness(first, second); }),
              std::min(shading.value(), edges.value()), 1e-12);
  second.visible.left = 20;
  EXPECT_EQ(likeness(first, second), 0);
}

TEST(MotionLiveness, TakesAChangeAtAnEyeButNotAtTheChinOrAllOver) {
  const auto shows_life = [](Patch::Window changed) {
    Patch face = waves(0, 0);
    MotionLiveness liveness;
    EXPECT_FALSE(liveness.shows_life(0, face));
    for (int y = changed.top; y < changed.bottom; ++y) {
      for (int x = changed.left; x < changed.right; ++x)
        face.cells[y * Patch::kSide + x] += y % 6 < 3 ? 0.1F : -0.1F;
    }
    return liveness.shows_life(0.1, face);
  };
  EXPECT_TRUE(shows_life({8, 9, 13, 12}));
  EXPECT_FALSE(shows_life({8, 24, 13, 27}));
  EXPECT_FALSE(shows_life({0, 0, 32, 32}));
}

TEST(Vectors, WeighSkinByTheCheeksAndAddUpEachHalf) {
  // A pixel on the left is one tolerance darker than the cheeks, and one on the right is blue.
  constexpr std::size_t kDark = 2 * kCropSide + 17;
  constexpr std::size_t kBlue = kCropPixels - 1;
  constexpr std::array kCheek{0.6F, 0.4F, 0.3F};
  Crop crop;
  for (std::size_t i = 0; i < crop.size(); ++i)
    crop[i] = kCheek[i % 3] * (i / 3 == kDark ? std::exp(-0.5F) : 1);
  crop[3 * kBlue + 2] = 1;
  Crop greener = crop;
  for (std::size_t pixel = 0; pixel < kCropPixels; ++pixel) greener[3 * pixel + 1] *= 1.001F;
  test::on_every_target([&] {
    Skin skin;
    const auto [left, right] = skin.measure(crop);
    EXPECT_NEAR(skin.weights()[kDark], std::exp(-1), 1e-4);
    EXPECT_NEAR(left.weight, 647 + std::exp(-1), 1e-2);
    EXPECT_NEAR(right.weight, 647, 1e-2);
    EXPECT_NEAR(right.now.blue, 647 * 0.3, 1e-2);
    for (const Skin::Half& half : skin.measure(greener)) {
      EXPECT_NEAR(half.now.green / half.usual.green, 1.001 / 1.0005, 2e-7);
      EXPECT_EQ(half.now.red, half.usual.red);
    }
  });
}

}  // namespace
}  // namespace samepulse::camera
