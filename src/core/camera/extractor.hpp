#pragma once

#include <cstddef>
#include <span>

#include "core/camera/crop.hpp"
#include "core/camera/wiped.hpp"

namespace samepulse::camera {

enum class Network { me_rppg, tn_rppg };

/// Turns crops at `kCropRateHz` into a pulse that rises with blood volume. It gives one value for
/// each crop, in order, though maybe later. A returned span is valid until the next call.
class Extractor : public Wiped {
 public:
  struct Timing {
    /// Values at the start of a stretch that are not usable.
    std::size_t warm_up_crops = 0;
    /// How far the output runs ahead of the pulse in the skin.
    double lead_s = 0;
  };

  virtual ~Extractor() = default;

  [[nodiscard]] virtual Timing timing() const { return {}; }

  /// The values that this crop has made final.
  virtual std::span<const float> push(const Crop& crop) = 0;

  /// Ends a stretch and forgets it. Gives the values still owed, or none if it was too short.
  virtual std::span<const float> finish() = 0;

  /// Stops running a network, for a device that can't keep up. The pulse goes on with no hole.
  /// Gives whether there was such a network to do without.
  virtual bool drop(Network /*network*/) { return false; }
};

}  // namespace samepulse::camera
