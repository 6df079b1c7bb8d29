#include "core/camera/picture.hpp"

#include <algorithm>

#include "core/camera/resample.hpp"

namespace samepulse::camera {
namespace {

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
