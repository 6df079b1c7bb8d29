#pragma once

#include <span>

#include "core/camera/picture.hpp"

namespace samepulse::camera {

/// Averages an area of one of the picture's planes into upright rows of `columns` cells. A pixel's
/// value is the `mix` of its first three samples, or with none its first. The result is the same on
/// every processor, since a last bit can tip the detector between two boxes.
void sample_plane(const Picture& picture, const Picture::Plane& plane, Rectangle area,
                  std::size_t columns, std::span<float> cells, std::span<const float> mix = {});

}  // namespace samepulse::camera
