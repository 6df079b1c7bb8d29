#include "ppgtransid/degraded_video.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "core/camera/face_finder.hpp"
#include "io/video/backend.hpp"
#include "sim/draws.hpp"

namespace samepulse::ppgtransid {
namespace {

using camera::Picture;
using camera::Rectangle;

constexpr float kDimGain = 0.35F;
/// The deviation of a dark sensor's noise, in levels of 255.
constexpr double kGrainLevels = 2;
constexpr std::size_t kGrainSamples = 1 << 16;
/// The share of the face's width that the near camera misses, and its view in face widths.
constexpr double kFaceCutOff = 0.15;
constexpr double kNearView = 1.5;
constexpr double kFarScale = 0.5;
/// Bounds the work on large videos.
constexpr double kLongestSide = 640;

/// A movement of the camera, in shares of the picture's shorter side.
struct Sway {
  double hz;
  double reach;
};
/// An arm's drift, sway at the rate of a pulse, and tremor.
constexpr std::array<Sway, 3> kSways{{{0.3, 0.06}, {1.1, 0.015}, {6, 0.002}}};

class Degrader {
 public:
  Degrader(Degradation degradation, std::uint64_t seed)
      : degradation_(degradation), draws_(seed, 0), grain_(kGrainSamples) {
    for (double& phase : phases_) phase = draws_.uniform(0, 2 * std::numbers::pi);
    if (degradation == Degradation::dimmed) {
      for (float& level : grain_) level = static_cast<float>(kGrainLevels * draws_.normal());
    }
    if (degradation == Degradation::cropped) finder_.emplace(video::backend().make_face_detector());
  }

  Picture operator()(const Picture& picture) {
    const Rectangle view = view_of(picture);
    const double scale = std::min(1.0, kLongestSide / std::max(view.width, view.height)) *
                         (degradation_ == Degradation::shaken ? kFarScale : 1);
    const int half_width = std::max(1, static_cast<int>(view.width * scale / 2));
    const int half_height = std::max(1, static_cast<int>(view.height * scale / 2));
    Picture result = picture;
    result.width = 2 * half_width;
    result.height = 2 * half_height;
    result.orientation = {};
    result.bits = 8;
    result.planes = {redraw(picture, 0, view, 2 * half_width, 2 * half_height),
                     redraw(picture, 1, view, half_width, half_height),
                     redraw(picture, 2, view, half_width, half_height)};
    return result;
  }

 private:
  Rectangle view_of(const Picture& picture) {
    if (degradation_ == Degradation::cropped) return near_view(picture);
    Rectangle view = picture.whole();
    if (degradation_ == Degradation::dimmed) return view;
    const double side = std::min(view.width, view.height);
    for (std::size_t i = 0; i < kSways.size(); ++i) {
      const double angle = 2 * std::numbers::pi * kSways[i].hz * picture.time_s;
      view.left += side * kSways[i].reach * std::sin(angle + phases_[2 * i]);
      view.top += side * kSways[i].reach * std::sin(0.77 * angle + phases_[2 * i + 1]);
    }
    return view;
  }

  /// It stays where the face was first seen. Until then it shows one pixel.
  Rectangle near_view(const Picture& picture) {
    if (finder_) {
      const auto faces = finder_->anywhere(picture);
      if (faces.empty()) return {0, 0, 1, 1};
      const camera::Square face = faces.front();
      near_ = camera::Square{face.centre_x, face.centre_y, kNearView * face.side}.rectangle();
      near_.left = face.rectangle().left + kFaceCutOff * face.side;
      finder_.reset();
    }
    return near_;
  }

  Picture::Plane redraw(Picture picture, std::size_t plane, Rectangle view, int width, int height) {
    const auto columns = static_cast<std::size_t>(width);
    cells_.resize(columns * static_cast<std::size_t>(height));
    // Any plane can be sampled as brightness, if that scaling is then undone.
    picture.planes[0] = picture.planes[plane];
    camera::sample_brightness(picture, view, columns, cells_);
    const float black = picture.full_range ? 0 : 16;
    const float range = picture.full_range ? 255 : 219;
    const float zero = plane == 0 ? black : 128;
    const float gain = degradation_ == Degradation::dimmed ? kDimGain : 1;

    std::vector<std::uint8_t>& samples = samples_[plane];
    samples.resize(cells_.size());
    for (std::size_t first = 0; first < cells_.size(); first += columns) {
      const auto grain = std::span(grain_).subspan(draws_.below(kGrainSamples - columns));
      for (std::size_t x = 0; x < columns; ++x) {
        const float level = zero + gain * (black + range * cells_[first + x] - zero) + grain[x];
        samples[first + x] = static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F));
      }
    }
    return {samples.data(), width, width, height};
  }

  Degradation degradation_;
  sim::Draws draws_;
  std::vector<float> grain_;
  std::array<double, 2 * kSways.size()> phases_{};
  std::optional<camera::FaceFinder> finder_;
  Rectangle near_;
  std::vector<float> cells_;
  std::array<std::vector<std::uint8_t>, 3> samples_;
};

}  // namespace

std::string_view name(Degradation degradation) {
  constexpr std::array<std::string_view, 3> kNames{"dimmed", "cropped", "shaken"};
  return kNames[static_cast<std::size_t>(degradation)];
}

std::string_view describe(Degradation degradation) {
  constexpr std::array<std::string_view, 3> kDescriptions{
      "35% of the brightness, in 8 bits, with noise of 2 levels",
      "a close view that misses 15% of the face's width",
      "half the size, swaying by up to 8% of the picture's shorter side"};
  return kDescriptions[static_cast<std::size_t>(degradation)];
}

std::function<Picture(const Picture&)> degrader(Degradation degradation, std::uint64_t seed) {
  return [state = std::make_shared<Degrader>(degradation, seed)](const Picture& picture) {
    return (*state)(picture);
  };
}

}  // namespace samepulse::ppgtransid
