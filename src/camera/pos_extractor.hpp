#pragma once

#include <vector>

#include "camera/extractor.hpp"
#include "camera/pos.hpp"

namespace samepulse::camera {

/// POS on the mean colour of a face crop's skin.
class PosExtractor final : public Extractor {
 public:
  PosExtractor();

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  Rgb skin_colour(const Crop& crop);

  Pos pos_{kCropRateHz};
  /// The crop's slow average. Judging skin on it keeps the pulse and the noise out of the mask.
  Crop usual_{};
  std::size_t crops_ = 0;
  std::vector<float> values_;
};

}  // namespace samepulse::camera
