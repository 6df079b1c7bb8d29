#pragma once

#include <vector>

#include "core/camera/extractor.hpp"
#include "core/camera/pos.hpp"
#include "core/camera/skin.hpp"

namespace samepulse::camera {

/// POS on the mean colour of a face crop's skin.
class PosExtractor final : public Extractor {
 public:
  PosExtractor();

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  Skin skin_;
  Pos pos_{kCropRateHz};
  std::vector<float> values_;
};

}  // namespace samepulse::camera
