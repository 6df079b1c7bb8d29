#pragma once

#include <optional>

#include "core/camera/extractor.hpp"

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

/// The pulse of a finger that covers the lens: the light that it absorbs, as a natural logarithm,
/// from the start of the stretch. The channels are added, since any one of them may be clipped.
class Fingertip final : public Extractor {
 public:
  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  std::optional<double> first_light_;
  float value_ = 0;
};

}  // namespace samepulse::camera
