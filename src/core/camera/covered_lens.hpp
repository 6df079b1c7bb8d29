#pragma once

#include "core/camera/crop.hpp"

namespace samepulse::camera {

enum class Lens {
  /// The picture has detail.
  open,
  dark,
  /// Light with no detail, in the red of a lit finger.
  red_glow,
  /// The same in another colour: a plain wall, or a finger with the camera's gains set by hand.
  other_glow,
};

/// Takes a crop of the whole picture.
Lens classify_lens(const Crop& whole);

}  // namespace samepulse::camera
