#pragma once

#include "core/camera/colour.hpp"
#include "core/camera/extractor.hpp"
#include "core/camera/skin.hpp"
#include "core/signal/butterworth.hpp"

namespace samepulse::camera {

/// The mix of the skin's colours that keeps the blood's own signature and the least of anything
/// else (de Haan and van Leest, Physiological Measurement, 2014). Unlike POS it may use brightness,
/// which video compression harms far less than colour.
class Pbv final : public Extractor {
 public:
  Pbv();

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  struct Entry {
    /// Red, green and blue over their usual levels; and the same at heart rates only.
    Colour change{};
    Colour banded{};
    /// What the overlapping windows have added up for this crop.
    double sum = 0;
    double windows = 0;
  };

  void add_window();

  Skin skin_;
  WipedVector<signal::BandPass> filters_;
  /// Oldest first.
  WipedVector<Entry> window_;
  std::size_t crops_ = 0;
  WipedVector<float> values_;
};

}  // namespace samepulse::camera
