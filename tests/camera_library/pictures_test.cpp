#include "api/camera/pictures.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <deque>
#include <functional>
#include <samepulse/camera.hpp>
#include <vector>

namespace samepulse::camera {
namespace {

using Triple = std::array<double, 3>;

constexpr std::array kFormats{SAMEPULSE_FORMAT_RGB,  SAMEPULSE_FORMAT_RGBA, SAMEPULSE_FORMAT_BGRA,
                              SAMEPULSE_FORMAT_NV12, SAMEPULSE_FORMAT_NV21, SAMEPULSE_FORMAT_I420};

/// The upright scene, by shares of its sides. No turn or swap of colours leaves it the same.
Triple scene(double x, double y) {
  return {0.1 + 0.8 * x, 0.2 + 0.6 * y, 0.5 - 0.3 * x * y};
}

struct Coding {
  int format = SAMEPULSE_FORMAT_I420;
  int rotation = 0;
  int range = SAMEPULSE_RANGE_LIMITED;
  int matrix = SAMEPULSE_MATRIX_BT601;
  std::size_t padding = 0;
  /// Of I420's colour planes.
  std::size_t spread = 1;
};

/// The scene as a camera would store it, with not a byte to spare after a plane's last pixel.
class Stored {
 public:
  explicit Stored(const Coding& coding) : coding_(coding) {
    picture = {0, coding.format, 145, 109, coding.rotation, coding.range, coding.matrix, {}};
    // The samples are R, G, B, alpha, Y, Cb and Cr.
    const std::array<std::vector<std::vector<std::size_t>>, 6> layouts{{{{0, 1, 2}},
                                                                        {{0, 1, 2, 3}},
                                                                        {{2, 1, 0, 3}},
                                                                        {{4}, {5, 6}},
                                                                        {{4}, {6, 5}},
                                                                        {{4}, {5}, {6}}}};
    const auto& layout = layouts.at(coding.format - 1);
    for (std::size_t plane = 0; plane < layout.size(); ++plane) draw(plane, layout[plane]);
  }

  samepulse_picture picture{};

 private:
  [[nodiscard]] std::array<double, 7> samples(double x, double y) const {
    for (int turn = 0; turn < coding_.rotation; turn += 90) x = 1 - std::exchange(y, x);
    const auto [red, green, blue] = scene(x, y);
    const double of_red = std::array{0.299, 0.2126, 0.2627}.at(coding_.matrix);
    const double of_blue = std::array{0.114, 0.0722, 0.0593}.at(coding_.matrix);
    const double luma = of_red * red + (1 - of_red - of_blue) * green + of_blue * blue;
    const bool full = coding_.range == SAMEPULSE_RANGE_FULL;
    const double swing = full ? 127.5 : 112;
    return {255 * red,
            255 * green,
            255 * blue,
            7,
            full ? 255 * luma : 16 + 219 * luma,
            128 + swing * (blue - luma) / (1 - of_blue),
            128 + swing * (red - luma) / (1 - of_red)};
  }

  void draw(std::size_t plane, const std::vector<std::size_t>& order) {
    const std::size_t width = plane == 0 ? picture.width : (picture.width + 1) / 2;
    const std::size_t height = plane == 0 ? picture.height : (picture.height + 1) / 2;
    const std::size_t step = order.size() * (plane == 0 ? 1 : coding_.spread);
    const std::size_t stride = width * step + coding_.padding;
    std::vector<std::uint8_t>& bytes = planes_.at(plane);
    bytes.assign((height - 1) * stride + (width - 1) * step + order.size(), 255);
    const auto share = [](std::size_t place, std::size_t length) {
      return (static_cast<double>(place) + 0.5) / static_cast<double>(length);
    };
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) {
        const auto levels = samples(share(x, width), share(y, height));
        for (std::size_t i = 0; i < order.size(); ++i)
          bytes[y * stride + x * step + i] =
              static_cast<std::uint8_t>(std::lround(levels[order[i]]));
      }
    }
    picture.planes[plane] = {bytes.data(), bytes.size(), coding_.padding > 0 ? stride : 0,
                             coding_.spread > 1 ? step : 0};
  }

  Coding coding_;
  std::array<std::vector<std::uint8_t>, 3> planes_;
};

void expect_the_scene(const Coding& coding) {
  const Stored stored(coding);
  Picture picture;
  ASSERT_EQ(api::read_picture(stored.picture, picture), SAMEPULSE_CAMERA_OK);
  EXPECT_EQ(picture.width, coding.rotation % 180 == 0 ? 145 : 109);
  const Crop crop = sample_crop(picture, picture.whole());
  std::array<float, kCropPixels> grey{};
  sample_brightness(picture, picture.whole(), kCropSide, grey);
  double worst = 0;
  for (std::size_t y = 0; y < kCropSide; ++y) {
    for (std::size_t x = 0; x < kCropSide; ++x) {
      const std::size_t i = y * kCropSide + x;
      const Triple rgb = scene((static_cast<double>(x) + 0.5) / kCropSide,
                               (static_cast<double>(y) + 0.5) / kCropSide);
      const double luma =
          picture.red_share * rgb[0] + picture.green_share() * rgb[1] + picture.blue_share * rgb[2];
      worst = std::max({worst, std::abs(grey[i] - luma), std::abs(crop[3 * i] - rgb[0]),
                        std::abs(crop[3 * i + 1] - rgb[1]), std::abs(crop[3 * i + 2] - rgb[2])});
    }
  }
  EXPECT_LT(worst, 2.0 / 255);
}

TEST(Pictures, ShowOneSceneInEveryFormatTurnAndStride) {
  for (const int format : kFormats) {
    for (const int rotation : {0, 90, 180, 270}) {
      SCOPED_TRACE(testing::Message() << format << " turned by " << rotation);
      expect_the_scene({.format = format, .rotation = rotation});
      expect_the_scene({.format = format, .rotation = rotation, .padding = 13});
    }
  }
}

TEST(Pictures, ShowOneSceneInEveryRangeAndMatrix) {
  for (const int range : {SAMEPULSE_RANGE_LIMITED, SAMEPULSE_RANGE_FULL}) {
    for (const int matrix : {0, 1, 2}) {
      expect_the_scene({.range = range, .matrix = matrix});
      expect_the_scene({.format = SAMEPULSE_FORMAT_RGB, .range = range, .matrix = matrix});
    }
  }
}

TEST(Pictures, MayHaveAndroidsSpreadColourPlanes) {
  expect_the_scene({.rotation = 270, .padding = 6, .spread = 2});
}

TEST(Pictures, GetACodeForEachFaultInEveryFormat) {
  using Given = samepulse_picture;
  const std::deque<Stored> sound = [] {
    std::deque<Stored> all;
    for (const int format : kFormats) all.emplace_back(Coding{.format = format});
    return all;
  }();
  Camera camera;
  const auto expect = [&](CameraStatus status, const std::function<void(Given&)>& spoil) {
    for (const Stored& stored : sound) {
      Given spoilt = stored.picture;
      spoil(spoilt);
      EXPECT_EQ(camera.push(spoilt), status) << stored.picture.format;
    }
  };
  const auto last = [](Given& given) -> samepulse_plane& {
    return given.planes[given.planes[2].data ? 2 : given.planes[1].data ? 1 : 0];
  };
  for (const int odd : {INT32_MIN, -90, 7, 360}) {
    for (const auto field : {&Given::format, &Given::rotation, &Given::range, &Given::matrix})
      expect(SAMEPULSE_CAMERA_BAD_FORMAT, [=](Given& given) { given.*field = odd; });
  }
  for (const int side : {-145, 0, 15, 146, 8193, INT32_MAX}) {
    for (const auto field : {&Given::width, &Given::height})
      expect(SAMEPULSE_CAMERA_BAD_SIZE, [=](Given& given) { given.*field = side; });
  }
  expect(SAMEPULSE_CAMERA_BAD_SIZE, [&](Given& given) { --last(given).size; });
  expect(SAMEPULSE_CAMERA_BAD_SIZE, [&](Given& given) { last(given).size = 0; });
  expect(SAMEPULSE_CAMERA_BAD_SIZE, [&](Given& given) { last(given).data = nullptr; });
  expect(SAMEPULSE_CAMERA_BAD_SIZE, [&](Given& given) { last(given).stride = SIZE_MAX / 4 + 2; });
  expect(SAMEPULSE_CAMERA_BAD_STRIDE, [&](Given& given) { last(given).stride = 72; });
  expect(SAMEPULSE_CAMERA_BAD_STRIDE, [&](Given& given) { last(given).stride = SIZE_MAX - 579; });
  expect(SAMEPULSE_CAMERA_BAD_STRIDE, [&](Given& given) { last(given).pixel_stride = 5; });
  for (const double time_s : {double{NAN}, HUGE_VAL, -2e11})
    expect(SAMEPULSE_CAMERA_BAD_TIME, [=](Given& given) { given.time_s = time_s; });
  EXPECT_EQ(camera.push(sound.front().picture), SAMEPULSE_CAMERA_OK);
}

}  // namespace
}  // namespace samepulse::camera
