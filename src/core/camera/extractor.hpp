#pragma once

#include <cstddef>
#include <span>

#include "core/camera/crop.hpp"

namespace samepulse::camera {

/// Turns crops at `kCropRateHz` into a pulse that rises with blood volume. It gives a row of
/// `channels()` values for each crop, in order, though maybe later. A returned span is valid until
/// the next call.
class Extractor {
 public:
  struct Timing {
    /// Values at the start of a stretch that are not usable.
    std::size_t warm_up_crops = 0;
    /// How far the output runs ahead of the pulse in the skin.
    double lead_s = 0;
  };

  virtual ~Extractor() = default;

  [[nodiscard]] virtual Timing timing() const { return {}; }

  /// Up to `kMaxChannels`. The first is the pulse. The others are further views of it, which a
  /// match may mix in.
  [[nodiscard]] virtual std::size_t channels() const { return 1; }

  /// The values that this crop has made final.
  virtual std::span<const float> push(const Crop& crop) = 0;

  /// Ends a stretch and forgets it. Gives the values still owed, or none if it was too short.
  virtual std::span<const float> finish() = 0;
};

}  // namespace samepulse::camera
