#include "core/camera/fingertip.hpp"

#include <cmath>
#include <numeric>

namespace samepulse::camera {

std::span<const float> Fingertip::push(const Crop& crop) {
  // The sum starts above zero so that a black picture has a logarithm.
  const double light = std::accumulate(crop.begin(), crop.end(), 1e-3);
  if (!first_light_) first_light_ = light;
  value_ = static_cast<float>(std::log(*first_light_ / light));
  return {&value_, 1};
}

std::span<const float> Fingertip::finish() {
  first_light_.reset();
  return {};
}

}  // namespace samepulse::camera
