#include "core/camera/resample.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/camera/wiped.hpp"

#define HWY_TARGET_INCLUDE "core/camera/resample.cpp"
#include "core/camera/lanes.hpp"

// Sums down a column run in vectors. So a band of rows is summed down, turned on its side, summed
// down again, and turned back.
HWY_BEFORE_NAMESPACE();
namespace samepulse::camera::HWY_NAMESPACE {
namespace {

/// The pixels that one cell covers along one axis: `first` to `last`, both only in part.
struct Cover {
  int first;
  int last;
  float first_share;
  float last_share;
  float inner_share;
};

/// Cuts a stretch, given in shares of the picture, into cells.
WipedVector<Cover> covers(double start, double length, std::size_t cells, int pixels, bool mirror) {
  WipedVector<Cover> result(cells);
  // A cell narrower than a pixel is widened to one, which interpolates.
  const double step = length * pixels / static_cast<double>(cells);
  const double width = std::min<double>(std::max(step, 1.0), pixels);
  for (std::size_t i = 0; i < cells; ++i) {
    const double centre = start * pixels + (static_cast<double>(i) + 0.5) * step;
    const double from = (mirror ? pixels - centre : centre) - width / 2;
    const double low = std::clamp(from, 0.0, pixels - 1.0);
    const double high = std::clamp(from + width, 1.0, static_cast<double>(pixels));
    const int first = static_cast<int>(low);
    const int last = std::max(first, static_cast<int>(std::ceil(high)) - 1);
    const double share = 1 / (high - low);
    result[i] = first == last
                    ? Cover{first, last, 1, 0, 0}
                    : Cover{first, last, static_cast<float>((first + 1 - low) * share),
                            static_cast<float>((high - last) * share), static_cast<float>(share)};
  }
  return result;
}

/// Averages the rows of `cover`, for the `kVectors` vectors of samples from `first` on.
template <typename Sample, size_t kVectors, typename Tag>
HWY_INLINE void average_strip(Tag tag, const Picture::Plane& plane, const Cover& cover,
                              size_t first, float* averages) {
  constexpr size_t kStep = hn::MaxLanes(Tag());
  const hn::Rebind<Sample, Tag> narrow;
  const hn::RebindToSigned<Tag> wide;
  decltype(hn::Zero(tag)) sums[kVectors];
  for (auto& sum : sums) sum = hn::Zero(tag);
  const auto add = [&](int y, float share) HWY_ATTR {
    const auto* row = reinterpret_cast<const Sample*>(plane.data + y * plane.stride_bytes) + first;
    for (size_t i = 0; i < kVectors; ++i) {
      const auto samples = hn::PromoteTo(wide, hn::LoadU(narrow, row + i * kStep));
      sums[i] += hn::Set(tag, share) * hn::ConvertTo(tag, samples);
    }
  };
  add(cover.first, cover.first_share);
  for (int y = cover.first + 1; y < cover.last; ++y) add(y, cover.inner_share);
  add(cover.last, cover.last_share);
  for (size_t i = 0; i < kVectors; ++i) hn::StoreU(sums[i], tag, averages + i * kStep);
}

/// The last strip overlaps the one before, so that nothing beyond the `count` samples is read.
template <typename Sample>
void average_down(const Picture::Plane& plane, const Cover& cover, size_t first, size_t count,
                  float* averages) {
  constexpr size_t kVectors = 4;
  constexpr size_t kStrip = kVectors * kLanes;
  if (count < kStrip) {
    for (size_t x = 0; x < count; ++x)
      average_strip<Sample, 1>(hn::CappedTag<float, 1>(), plane, cover, first + x, averages + x);
    return;
  }
  for (size_t next = 0; next < count; next += kStrip) {
    const size_t x = std::min(next, count - kStrip);
    average_strip<Sample, kVectors>(kTag, plane, cover, first + x, averages + x);
  }
}

/// Mirrors a square of `kLanes` rows in its diagonal.
HWY_INLINE void transpose(const float* from, size_t from_stride, float* to, size_t to_stride) {
#if HWY_TARGET == HWY_SCALAR
  (void)from_stride, (void)to_stride;
  *to = *from;
#else
  // Shuffles work within blocks of four lanes, so the blocks are put in place as they are loaded.
  for (size_t column = 0; column < kLanes; column += 4) {
    Vector rows[4];
    for (size_t i = 0; i < 4; ++i) {
      const float* block = from + i * from_stride + column;
      rows[i] = hn::ConcatUpperLower(kTag, hn::LoadDup128(kTag, block + (kLanes - 4) * from_stride),
                                     hn::LoadDup128(kTag, block));
    }
    const Vector even[2] = {hn::InterleaveLower(kTag, rows[0], rows[2]),
                            hn::InterleaveUpper(kTag, rows[0], rows[2])};
    const Vector odd[2] = {hn::InterleaveLower(kTag, rows[1], rows[3]),
                           hn::InterleaveUpper(kTag, rows[1], rows[3])};
    for (size_t i = 0; i < 2; ++i) {
      store(hn::InterleaveLower(kTag, even[i], odd[i]), to + (column + 2 * i) * to_stride);
      store(hn::InterleaveUpper(kTag, even[i], odd[i]), to + (column + 2 * i + 1) * to_stride);
    }
  }
#endif
}

/// Puts each pixel's mix of its samples in the place of the first ones. Each is a vector.
void mix_samples(std::span<const float> mix, size_t step, size_t pixels, float* turned) {
  for (size_t x = 0; x < pixels; ++x) {
    const float* samples = turned + x * step * kLanes;
    store(mix.empty() ? load(samples)
                      : all(mix[0]) * load(samples) + all(mix[1]) * load(samples + kLanes) +
                            all(mix[2]) * load(samples + 2 * kLanes),
          turned + x * kLanes);
  }
}

/// `turned` has a vector for each pixel from `left` on.
HWY_INLINE Vector average_across(const float* turned, int left, const Cover& cover) {
  const float* first = turned + (cover.first - left) * kLanes;
  const float* last = turned + (cover.last - left) * kLanes;
  Vector inner = all(0);
  for (const float* pixel = first + kLanes; pixel < last; pixel += kLanes) inner += load(pixel);
  return all(cover.first_share) * load(first) + all(cover.inner_share) * inner +
         all(cover.last_share) * load(last);
}

void sample_plane(const Picture& picture, const Picture::Plane& plane, Rectangle area,
                  size_t columns, std::span<float> cells, std::span<const float> mix) {
  const auto [transposed, mirror_x, mirror_y] = picture.orientation;
  WipedVector<Cover> across = covers(area.left / picture.width, area.width / picture.width, columns,
                                     transposed ? plane.height : plane.width, mirror_x);
  WipedVector<Cover> down =
      covers(area.top / picture.height, area.height / picture.height, cells.size() / columns,
             transposed ? plane.width : plane.height, mirror_y);
  if (transposed) std::swap(across, down);

  const int left = std::min(across.front().first, across.back().first);
  const auto step = static_cast<size_t>(plane.step);
  const size_t pixels = std::max(across.front().last, across.back().last) - left + 1;
  const size_t samples = (pixels - 1) * step + std::max<size_t>(mix.size(), 1);
  const size_t stride = in_whole_vectors(std::max(samples, across.size()));
  WipedVector<float> scratch(2 * kLanes * stride);
  float* band = scratch.data();
  float* turned = band + kLanes * stride;
  const auto average = picture.bits > 8 ? average_down<std::uint16_t> : average_down<std::uint8_t>;
  for (size_t top = 0; top < down.size(); top += kLanes) {
    const size_t rows = std::min(kLanes, down.size() - top);
    for (size_t y = 0; y < rows; ++y)
      average(plane, down[top + y], left * step, samples, band + y * stride);
    for (size_t x = 0; x < samples; x += kLanes)
      transpose(band + x, stride, turned + x * kLanes, kLanes);
    if (step > 1) mix_samples(mix, step, pixels, turned);
    for (size_t x = 0; x < across.size(); ++x)
      store(average_across(turned, left, across[x]), band + x * kLanes);

    if (transposed) {
      for (size_t x = 0; x < across.size(); ++x)
        std::copy_n(band + x * kLanes, rows, &cells[x * columns + top]);
      continue;
    }
    for (size_t x = 0; x < columns; x += kLanes)
      transpose(band + x * kLanes, kLanes, turned + x, stride);
    for (size_t y = 0; y < rows; ++y)
      std::copy_n(turned + y * stride, columns, &cells[(top + y) * columns]);
  }
}

}  // namespace
}  // namespace samepulse::camera::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace samepulse::camera {

HWY_EXPORT(sample_plane);
void sample_plane(const Picture& picture, const Picture::Plane& plane, Rectangle area,
                  std::size_t columns, std::span<float> cells, std::span<const float> mix) {
  HWY_DYNAMIC_DISPATCH(sample_plane)(picture, plane, area, columns, cells, mix);
}

}  // namespace samepulse::camera
#endif
