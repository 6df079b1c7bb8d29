#include "core/camera/picture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/camera/wiped.hpp"

namespace samepulse::camera {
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

template <typename Sample>
void add_row(const std::uint8_t* row, int first, float share, std::span<float> sums) {
  const Sample* __restrict samples = reinterpret_cast<const Sample*>(row) + first;
  float* __restrict target = sums.data();
  for (std::size_t x = 0; x < sums.size(); ++x) target[x] += share * static_cast<float>(samples[x]);
}

/// Puts each pixel's mix of its samples in the place of the first sums.
void mix_samples(std::span<const float> mix, std::size_t step, std::span<float> sums) {
  for (std::size_t x = 0; x * step < sums.size(); ++x) {
    const float* samples = &sums[x * step];
    sums[x] =
        mix.empty() ? samples[0] : mix[0] * samples[0] + mix[1] * samples[1] + mix[2] * samples[2];
  }
}

/// A pixel's value is the `mix` of its first three samples, or with none its first.
void sample_plane(const Picture& picture, const Picture::Plane& plane, Rectangle area,
                  std::size_t columns, std::span<float> cells, std::span<const float> mix = {}) {
  const auto [transposed, mirror_x, mirror_y] = picture.orientation;
  WipedVector<Cover> across = covers(area.left / picture.width, area.width / picture.width, columns,
                                     transposed ? plane.height : plane.width, mirror_x);
  WipedVector<Cover> down =
      covers(area.top / picture.height, area.height / picture.height, cells.size() / columns,
             transposed ? plane.width : plane.height, mirror_y);
  std::size_t across_step = 1;
  std::size_t down_step = columns;
  if (transposed) {
    std::swap(across, down);
    std::swap(across_step, down_step);
  }

  const int left = std::min(across.front().first, across.back().first);
  const int right = std::max(across.front().last, across.back().last);
  WipedVector<float> sums(static_cast<std::size_t>(right - left) * plane.step +
                          std::max<std::size_t>(mix.size(), 1));
  const auto add = picture.bits > 8 ? add_row<std::uint16_t> : add_row<std::uint8_t>;
  for (std::size_t j = 0; j < down.size(); ++j) {
    std::ranges::fill(sums, 0.0F);
    const Cover& rows = down[j];
    for (int y = rows.first; y <= rows.last; ++y) {
      const float share = y == rows.first  ? rows.first_share
                          : y == rows.last ? rows.last_share
                                           : rows.inner_share;
      add(plane.data + y * plane.stride_bytes, left * plane.step, share, sums);
    }
    if (plane.step > 1) mix_samples(mix, plane.step, sums);
    for (std::size_t i = 0; i < across.size(); ++i) {
      const Cover& cover = across[i];
      float inner = 0;
      for (int x = cover.first + 1; x < cover.last; ++x) inner += sums[x - left];
      cells[j * down_step + i * across_step] = cover.first_share * sums[cover.first - left] +
                                               cover.inner_share * inner +
                                               cover.last_share * sums[cover.last - left];
    }
  }
}

/// Maps samples to Y from 0 to 1, or to Cb and Cr from −½ to ½.
void rescale(const Picture& picture, bool chroma, std::span<float> cells) {
  const auto unit = static_cast<float>(1 << (picture.bits - 8));
  const float black = picture.full_range ? 0 : 16 * unit;
  const float zero = chroma ? 128 * unit : black;
  const float limited_range = (chroma ? 224.0F : 219.0F) * unit;
  const float scale = 1 / (picture.full_range ? 256 * unit - 1 : limited_range);
  for (float& cell : cells) cell = (cell - zero) * scale;
}

void sample_mix(const Picture& picture, std::array<float, 3> of_rgb, Rectangle area,
                std::size_t columns, std::span<float> cells) {
  if (picture.colours == Picture::Colours::bgr) std::ranges::reverse(of_rgb);
  for (float& share : of_rgb) share /= 255;
  sample_plane(picture, picture.planes[0], area, columns, cells, of_rgb);
}

Crop sample_rgb_crop(const Picture& picture, Rectangle area) {
  Crop crop;
  std::array<float, kCropPixels> cells{};
  for (std::size_t colour = 0; colour < 3; ++colour) {
    std::array<float, 3> of_rgb{};
    of_rgb[colour] = 1;
    sample_mix(picture, of_rgb, area, kCropSide, cells);
    for (std::size_t i = 0; i < kCropPixels; ++i) crop[3 * i + colour] = std::min(cells[i], 1.0F);
  }
  return crop;
}

}  // namespace

void sample_brightness(const Picture& picture, Rectangle area, std::size_t columns,
                       std::span<float> cells) {
  if (picture.colours != Picture::Colours::ycbcr) {
    return sample_mix(picture, {picture.red_share, picture.green_share(), picture.blue_share}, area,
                      columns, cells);
  }
  sample_plane(picture, picture.planes[0], area, columns, cells);
  rescale(picture, false, cells);
}

camera::Crop sample_crop(const Picture& picture, Rectangle area) {
  if (picture.colours != Picture::Colours::ycbcr) return sample_rgb_crop(picture, area);
  std::array<std::array<float, kCropPixels>, 3> planes{};
  for (std::size_t i = 0; i < planes.size(); ++i) {
    sample_plane(picture, picture.planes[i], area, kCropSide, planes[i]);
    rescale(picture, i > 0, planes[i]);
  }
  const float green_share = picture.green_share();
  Crop crop;
  for (std::size_t i = 0; i < kCropPixels; ++i) {
    const float luma = planes[0][i];
    const float blue = luma + 2 * (1 - picture.blue_share) * planes[1][i];
    const float red = luma + 2 * (1 - picture.red_share) * planes[2][i];
    const float green = (luma - picture.red_share * red - picture.blue_share * blue) / green_share;
    crop[3 * i] = std::clamp(red, 0.0F, 1.0F);
    crop[3 * i + 1] = std::clamp(green, 0.0F, 1.0F);
    crop[3 * i + 2] = std::clamp(blue, 0.0F, 1.0F);
  }
  return crop;
}

}  // namespace samepulse::camera
