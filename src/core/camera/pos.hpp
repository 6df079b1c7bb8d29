#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "core/camera/extractor.hpp"
#include "core/camera/skin.hpp"

namespace samepulse::camera {

/// The pulse in a skin's mean colour, by projection on the plane orthogonal to the skin tone (Wang,
/// den Brinker, Stuijk and de Haan, "Algorithmic principles of remote PPG", 2017).
class Pos {
 public:
  explicit Pos(double rate_hz);

  /// How many frames a value comes after its colour: 1.6 s, less one frame.
  [[nodiscard]] std::size_t delay_frames() const { return colours_.size() - 1; }

  /// Takes evenly spaced colours on any scale. Gives the upright pulse `delay_frames()` ago.
  std::optional<double> step(Rgb colour);

  /// Ends a stretch and forgets it. Gives its last `delay_frames()` values, or none if `step` gave
  /// none. They are valid until the next call.
  std::span<const double> finish();

 private:
  void add_window();

  /// The window, oldest first, and what overlapping windows have added up for each of its frames.
  WipedVector<Rgb> colours_;
  WipedVector<double> sums_;
  std::size_t frames_ = 0;
};

/// POS on the mean colour of a face crop's skin.
class PosExtractor final : public Extractor {
 public:
  PosExtractor();

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  Skin skin_;
  Pos pos_{kCropRateHz};
  WipedVector<float> values_;
};

}  // namespace samepulse::camera
