#pragma once

#include <samepulse/camera.hpp>
#include <vector>

#include "sim/face.hpp"

namespace samepulse::test {

/// A simulated face, filmed at 30 pictures a second.
class Film {
 public:
  static constexpr int kWidth = 200;
  static constexpr int kHeight = 150;

  explicit Film(const sim::Person& person) : face_(person) {}

  /// Valid until the next call.
  samepulse_picture next() {
    const double time_s = now_s();
    ++pictures_;
    pixels_ = face_.draw(still ? 0 : time_s, area, kWidth, kHeight);
    samepulse_picture picture{};
    picture.time_s = time_s;
    picture.format = SAMEPULSE_FORMAT_RGB;
    picture.width = kWidth;
    picture.height = kHeight;
    picture.planes[0] = {pixels_.data(), pixels_.size(), 0, 0};
    return picture;
  }

  /// Gives the samples that came meanwhile.
  std::vector<Camera::Sample> show(Camera& camera, double until_s) {
    std::vector<Camera::Sample> samples;
    while (now_s() < until_s && camera.push(next()) == SAMEPULSE_CAMERA_OK) {
      while (const auto sample = camera.poll()) samples.push_back(*sample);
    }
    return samples;
  }

  void skip(int pictures) { pictures_ += pictures; }
  [[nodiscard]] double now_s() const { return pictures_ / 30.0; }

  sim::Face::Area area;
  bool still = false;

 private:
  sim::Face face_;
  int pictures_ = 0;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace samepulse::test
