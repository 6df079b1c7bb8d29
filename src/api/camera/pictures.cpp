#include "api/camera/pictures.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::api {
namespace {

using camera::Picture;

constexpr int kShortestSide = 16;
constexpr int kLongestSide = 8192;

/// By quarter turns clockwise.
constexpr std::array<Picture::Orientation, 4> kTurns{{{},
                                                      {.transposed = true, .mirror_x = true},
                                                      {.mirror_x = true, .mirror_y = true},
                                                      {.transposed = true, .mirror_y = true}}};

/// Of red and blue in Y, by SAMEPULSE_MATRIX_*.
constexpr std::array<std::pair<float, float>, 3> kShares{
    {{0.299F, 0.114F}, {0.2126F, 0.0722F}, {0.2627F, 0.0593F}}};

struct Layout {
  int width;
  int height;
  std::size_t pixel_bytes;
  /// Whether another plane's pixels may lie between its own.
  bool may_be_spread = false;
};

samepulse_camera_status read_plane(const samepulse_plane& given, Layout layout,
                                   Picture::Plane& plane) {
  const std::size_t step = given.pixel_stride != 0 ? given.pixel_stride : layout.pixel_bytes;
  if (step != layout.pixel_bytes && (!layout.may_be_spread || step != 2))
    return SAMEPULSE_CAMERA_BAD_STRIDE;
  const std::size_t row_bytes = (layout.width - 1) * step + layout.pixel_bytes;
  const std::size_t stride = given.stride != 0 ? given.stride : layout.width * step;
  // The second is a negative number that was cast.
  if (stride < row_bytes || stride > PTRDIFF_MAX) return SAMEPULSE_CAMERA_BAD_STRIDE;
  if (given.data == nullptr || given.size < row_bytes || given.size > PTRDIFF_MAX ||
      (given.size - row_bytes) / stride < static_cast<std::size_t>(layout.height - 1)) {
    return SAMEPULSE_CAMERA_BAD_SIZE;
  }
  plane = {given.data, static_cast<std::ptrdiff_t>(stride), layout.width, layout.height,
           static_cast<int>(step)};
  return SAMEPULSE_CAMERA_OK;
}

samepulse_camera_status read_planes(const samepulse_picture& given, Picture& picture) {
  auto& [first, blue, red] = picture.planes;
  if (given.format < SAMEPULSE_FORMAT_NV12) {
    const bool blue_first = given.format == SAMEPULSE_FORMAT_BGRA;
    picture.colours = blue_first ? Picture::Colours::bgr : Picture::Colours::rgb;
    const std::size_t pixel_bytes = given.format == SAMEPULSE_FORMAT_RGB ? 3 : 4;
    return read_plane(given.planes[0], {given.width, given.height, pixel_bytes}, first);
  }

  if (const auto status = read_plane(given.planes[0], {given.width, given.height, 1}, first))
    return status;
  const int width = (given.width + 1) / 2;
  const int height = (given.height + 1) / 2;
  if (given.format == SAMEPULSE_FORMAT_I420) {
    if (const auto status = read_plane(given.planes[1], {width, height, 1, true}, blue))
      return status;
    return read_plane(given.planes[2], {width, height, 1, true}, red);
  }
  if (const auto status = read_plane(given.planes[1], {width, height, 2}, blue)) return status;
  red = blue;
  ++(given.format == SAMEPULSE_FORMAT_NV12 ? red : blue).data;
  return SAMEPULSE_CAMERA_OK;
}

bool within(int value, int least, int most) {
  return value >= least && value <= most;
}

}  // namespace

samepulse_camera_status read_picture(const samepulse_picture& given, Picture& picture) {
  if (!within(given.format, SAMEPULSE_FORMAT_RGB, SAMEPULSE_FORMAT_I420) ||
      !within(given.rotation, 0, 270) || given.rotation % 90 != 0 ||
      !within(given.range, SAMEPULSE_RANGE_LIMITED, SAMEPULSE_RANGE_FULL) ||
      !within(given.matrix, SAMEPULSE_MATRIX_BT601, SAMEPULSE_MATRIX_BT2020)) {
    return SAMEPULSE_CAMERA_BAD_FORMAT;
  }
  if (!within(given.width, kShortestSide, kLongestSide) ||
      !within(given.height, kShortestSide, kLongestSide)) {
    return SAMEPULSE_CAMERA_BAD_SIZE;
  }
  picture = {};
  picture.time_s = given.time_s;
  picture.width = given.width;
  picture.height = given.height;
  picture.orientation = kTurns[given.rotation / 90];
  if (picture.orientation.transposed) std::swap(picture.width, picture.height);
  picture.full_range = given.range == SAMEPULSE_RANGE_FULL;
  picture.red_share = kShares[given.matrix].first;
  picture.blue_share = kShares[given.matrix].second;
  return read_planes(given, picture);
}

}  // namespace samepulse::api
