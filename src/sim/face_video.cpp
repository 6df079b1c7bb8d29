
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "sim/face.hpp"

namespace samepulse::sim {
namespace {

constexpr std::size_t kWidth = 320;
constexpr std::size_t kHeight = 240;
constexpr double kRateHz = 30;

/// One plane of YUV 4:2:0 with the levels of ITU-R BT.601, which is all that browsers play.
struct Plane {
  /// A value stands for a square of pixels with this side.
  std::size_t side;
  double offset;
  std::array<double, 3> weights;
};
constexpr std::array<Plane, 3> kPlanes{{{1, 16, {0.2568, 0.5041, 0.0979}},
                                        {2, 128, {-0.1482, -0.2910, 0.4392}},
                                        {2, 128, {0.4392, -0.3678, -0.0714}}}};

void append_plane(std::string& file, const std::vector<std::uint8_t>& rgb, const Plane& plane) {
  const std::size_t pixels = plane.side * plane.side;
  for (std::size_t y = 0; y < kHeight; y += plane.side) {
    // Carrying the rounding error along the row keeps changes of less than a level.
    double error = 0;
    for (std::size_t x = 0; x < kWidth; x += plane.side) {
      double sum = 0;
      for (std::size_t i = 0; i < pixels; ++i) {
        const std::size_t pixel = (y + i / 2) * kWidth + x + i % 2;
        for (std::size_t c = 0; c < 3; ++c) sum += plane.weights[c] * rgb[3 * pixel + c];
      }
      const double value = plane.offset + sum / static_cast<double>(pixels) + error;
      const double level = std::floor(value + 0.5);
      error = value - level;
      file += static_cast<char>(static_cast<std::uint8_t>(level));
    }
  }
}

}  // namespace

std::string face_video(const Person& person, double duration_s,
                       const std::function<void(std::size_t, std::size_t)>& progress) {
  const auto frames = static_cast<std::size_t>(std::ceil(duration_s * kRateHz));
  std::string file = fmt::format("YUV4MPEG2 W{} H{} F{}:1 Ip A1:1 C420jpeg XSIMULATED\n", kWidth,
                                 kHeight, kRateHz);
  const std::string_view marker = "FRAME\n";
  file.reserve(file.size() + frames * (marker.size() + kWidth * kHeight * 3 / 2));
  Face face(person);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const auto rgb = face.draw(static_cast<double>(frame) / kRateHz, {}, kWidth, kHeight);
    file += marker;
    for (const Plane& plane : kPlanes) append_plane(file, rgb, plane);
    progress(frame + 1, frames);
  }
  return file;
}

}  // namespace samepulse::sim
