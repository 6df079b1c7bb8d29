// `likeness` and `explain_motion`, which run several times for each picture.

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "core/camera/correlation.hpp"
#include "core/camera/patch.hpp"

#define HWY_TARGET_INCLUDE "core/camera/patch_comparison.cpp"
#include "core/camera/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace samepulse::camera::HWY_NAMESPACE {
namespace {

constexpr int kSide = Patch::kSide;

/// With less of a face in view, nothing is said about it.
constexpr int kFewestCells = kSide * kSide * 2 / 5;

/// The cells that have all four neighbours in both patches.
Patch::Window inner_window(const Patch& first, const Patch& second) {
  const auto [left, top, right, bottom] = first.visible.within(second.visible);
  const Patch::Window shared{left + 1, top + 1, right - 1, bottom - 1};
  return shared.right > shared.left && shared.cells() >= kFewestCells ? shared : Patch::Window{};
}

/// Correlates the differences between the cells `kReach` after and before each, or with no reach
/// the cells themselves. Each column has sums of its own, so that they run in vectors.
template <int kReach>
void correlate(const Patch& first, const Patch& second, Patch::Window window, Correlation& sums) {
  using Columns = std::array<double, kSide>;
  Columns sum_a{}, sum_b{}, aa{}, bb{}, ab{};
  for (int y = window.top; y < window.bottom; ++y) {
    const float* of_first = &first.cells[y * size_t{kSide}];
    const float* of_second = &second.cells[y * size_t{kSide}];
    for (int x = 0; x < kSide; ++x) {
      const double a = of_first[x + kReach] - (kReach > 0 ? of_first[x - kReach] : 0);
      const double b = of_second[x + kReach] - (kReach > 0 ? of_second[x - kReach] : 0);
      sum_a[x] += a;
      sum_b[x] += b;
      aa[x] += a * a;
      bb[x] += b * b;
      ab[x] += a * b;
    }
  }
  sums.count += window.cells();
  for (int x = window.left; x < window.right; ++x) {
    sums.sum_a += sum_a[x];
    sums.sum_b += sum_b[x];
    sums.aa += aa[x];
    sums.bb += bb[x];
    sums.ab += ab[x];
  }
}

double likeness(const Patch& first, const Patch& second) {
  const Patch::Window window = inner_window(first, second);
  Correlation shading;
  Correlation edges;
  correlate<0>(first, second, window, shading);
  correlate<1>(first, second, window, edges);
  correlate<kSide>(first, second, window, edges);
  return std::min(shading.value(), edges.value());
}

/// Two shifts, two stretches, two shears, and the light's gain and offset.
constexpr int kCauses = 8;
using Causes = Eigen::Matrix<float, kCauses, 1>;

/// For each cell of a window, row after row: each cause's effect, and last the change to explain.
/// It lies on the stack, which is wiped.
struct Effects {
  size_t cells = 0;
  HWY_ALIGN float columns[kCauses + 1][in_whole_vectors(size_t{kSide - 2} * (kSide - 2))];
};

void take_effects(const Patch& before, const Patch& after, Motion& motion, Effects& effects) {
  const Patch::Window window = motion.window;
  const auto width = static_cast<size_t>(window.right - window.left);
  // Slopes are taken on the mean of both patches, which is right to the second order.
  std::array<float, size_t{kSide} * kSide> mean;
  for (size_t i = 0; i < before.cells.size(); ++i) mean[i] = (before.cells[i] + after.cells[i]) / 2;
  const auto from_centre = [](Vector cell) HWY_ATTR {
    return (cell + all(0.5F)) * all(1.0F / kSide) - all(0.5F);
  };
  for (int y = window.top; y < window.bottom; ++y, effects.cells += width) {
    const Vector v = from_centre(all(static_cast<float>(y)));
    // A window is wider than a vector. The last vector of a row overlaps the one before.
    for (size_t next = 0; next < width; next += kLanes) {
      const size_t x = std::min(next, width - kLanes);
      const size_t i = y * kSide + window.left + x;
      const Vector across = (load(&mean[i + 1]) - load(&mean[i - 1])) * all(0.5F);
      const Vector down = (load(&mean[i + kSide]) - load(&mean[i - kSide])) * all(0.5F);
      const Vector u = from_centre(hn::Iota(kTag, 0) + all(static_cast<float>(window.left + x)));
      const Vector change = load(&before.cells[i]) - load(&after.cells[i]);
      const Vector row[] = {across,   down,           across * u, down * v, across * v,
                            down * u, load(&mean[i]), all(1),     change};
      for (size_t column = 0; column <= kCauses; ++column)
        store(row[column], &effects.columns[column][effects.cells + x]);
      store(across * across + down * down, &motion.steepness[i]);
    }
  }
}

/// The products of a cause's column with itself and each later one. They are summed in eight parts
/// however wide a vector is, so every processor puts the face in the same place.
template <size_t kCause>
void multiply_columns(const Effects& effects,
                      Eigen::Matrix<float, kCauses + 1, kCauses>& products) {
  const auto& columns = effects.columns;
  const size_t whole = effects.cells / kMostLanes * kMostLanes;
  float parts[kCauses + 1][kMostLanes];
  for (size_t lane = 0; lane < kMostLanes; lane += kLanes) {
    Vector sums[kCauses + 1];
    for (Vector& sum : sums) sum = all(0);
    for (size_t i = lane; i < whole; i += kMostLanes) {
      for (size_t other = kCause; other <= kCauses; ++other)
        sums[other] += load(&columns[kCause][i]) * load(&columns[other][i]);
    }
    for (size_t other = kCause; other <= kCauses; ++other) store(sums[other], &parts[other][lane]);
  }
  for (size_t other = kCause; other <= kCauses; ++other) {
    float* part = parts[other];
    for (size_t i = 0; i < 4; ++i) part[i] += part[i + 4];
    for (size_t i = whole; i < effects.cells; ++i)
      part[i % 4] += columns[kCause][i] * columns[other][i];
    products(static_cast<Eigen::Index>(other), kCause) = (part[0] + part[2]) + (part[1] + part[3]);
  }
  if constexpr (kCause + 1 < kCauses) multiply_columns<kCause + 1>(effects, products);
}

Causes fit(const Effects& effects) {
  Eigen::Matrix<float, kCauses + 1, kCauses> products = decltype(products)::Zero();
  multiply_columns<0>(effects, products);
  // Only the lower triangle is read.
  Eigen::Matrix<float, kCauses, kCauses> normal = products.topRows<kCauses>();
  normal.diagonal().array() += 1e-6F;
  return normal.llt().solve(Causes(products.row(kCauses).transpose()));
}

void take_residual(const Effects& effects, const Causes& causes, Motion& motion) {
  const Patch::Window window = motion.window;
  const auto width = static_cast<size_t>(window.right - window.left);
  for (int y = window.top; y < window.bottom; ++y) {
    for (size_t next = 0; next < width; next += kLanes) {
      const size_t x = std::min(next, width - kLanes);
      const size_t cell = (y - window.top) * width + x;
      Vector explained = all(0);
      for (int cause = 0; cause < kCauses; ++cause)
        explained += all(causes[cause]) * load(&effects.columns[cause][cell]);
      store(load(&effects.columns[kCauses][cell]) - explained,
            &motion.residual[y * kSide + window.left + x]);
    }
  }
}

Motion explain_motion(const Patch& before, const Patch& after) {
  Motion motion;
  motion.window = inner_window(before, after);
  if (motion.window.cells() == 0) return motion;
  Effects effects;
  take_effects(before, after, motion, effects);
  const Causes causes = fit(effects);
  if (!causes.allFinite()) {
    motion = {};
    return motion;
  }
  take_residual(effects, causes, motion);

  motion.right = causes[0] / kSide;
  motion.down = causes[1] / kSide;
  motion.growth = (causes[2] + causes[3]) / (2 * kSide);
  // The mean square of u and of v is 1/12.
  motion.cells_moved =
      std::sqrt(causes.head<2>().squaredNorm() + causes.segment<4>(2).squaredNorm() / 12);
  return motion;
}

}  // namespace
}  // namespace samepulse::camera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::camera {

HWY_EXPORT(likeness);
double likeness(const Patch& first, const Patch& second) {
  return HWY_DYNAMIC_DISPATCH(likeness)(first, second);
}

HWY_EXPORT(explain_motion);
Motion explain_motion(const Patch& before, const Patch& after) {
  return HWY_DYNAMIC_DISPATCH(explain_motion)(before, after);
}

}  // namespace samepulse::camera
#endif
