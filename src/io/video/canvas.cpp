#include "io/video/canvas.hpp"

#include <algorithm>

namespace samepulse::video {
namespace {

constexpr float kFullScale = 65535;
constexpr float kNoColour = 32768;

std::uint16_t to_sample(float value) {
  return static_cast<std::uint16_t>(std::clamp(value, 0.0F, kFullScale));
}

}  // namespace

Canvas::Canvas(int width, int height) : width_(width), height_(height) {
  for (auto& plane : planes_) plane.resize(static_cast<std::size_t>(width) * height);
}

void Canvas::paste(const Snapshot& snapshot) {
  const camera::Picture shares;
  const float green_share = 1 - shares.red_share - shares.blue_share;
  const std::uint8_t* pixel = snapshot.pixels.data();
  for (int y = 0; y < snapshot.height; ++y) {
    std::size_t at = static_cast<std::size_t>(snapshot.top + y) * width_ + snapshot.left;
    for (int x = 0; x < snapshot.width; ++x, ++at, pixel += 3) {
      const auto level = [pixel](int colour) {
        return static_cast<float>(pixel[colour]) * (kFullScale / 255);
      };
      const float luma =
          shares.red_share * level(0) + green_share * level(1) + shares.blue_share * level(2);
      planes_[0][at] = to_sample(luma);
      planes_[1][at] = to_sample(kNoColour + (level(2) - luma) / (2 * (1 - shares.blue_share)));
      planes_[2][at] = to_sample(kNoColour + (level(0) - luma) / (2 * (1 - shares.red_share)));
    }
  }
}

void Canvas::cover_with(const Canvas& other) {
  camera::Picture source = other.picture(0);
  std::vector<float> cells(planes_[0].size());
  for (std::size_t i = 0; i < planes_.size(); ++i) {
    source.planes[0] = source.planes[i];
    sample_brightness(source, source.whole(), width_, cells);
    std::ranges::transform(cells, planes_[i].begin(),
                           [](float cell) { return to_sample(cell * kFullScale); });
  }
}

camera::Picture Canvas::picture(double time_s) const {
  camera::Picture picture;
  picture.time_s = time_s;
  picture.width = width_;
  picture.height = height_;
  picture.bits = 16;
  picture.full_range = true;
  for (std::size_t i = 0; i < planes_.size(); ++i) {
    picture.planes[i] = {reinterpret_cast<const std::uint8_t*>(planes_[i].data()),
                         std::ptrdiff_t{2} * width_, width_, height_};
  }
  return picture;
}

}  // namespace samepulse::video
