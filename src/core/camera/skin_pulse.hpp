#pragma once

#include <array>

#include "core/camera/colour.hpp"
#include "core/camera/extractor.hpp"
#include "core/camera/skin.hpp"
#include "core/signal/butterworth.hpp"

namespace samepulse::camera {

/// The pulse in the skin's colours, with no look-ahead and no trained weights.
///
/// Each small region counts by how quiet it is, which leaves out eyes, mouth and moving edges. The
/// colours are mixed as green alone while the light is steady, since compression harms hue far more
/// than brightness. As the light or the face moves, the mix turns into PBV's, which cancels that.
class SkinPulse final : public Extractor {
 public:
  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  static constexpr std::size_t kRegionSide = 2;
  static constexpr std::size_t kRegions = kCropPixels / (kRegionSide * kRegionSide);

  /// Takes the steps of a level, and gives that level at heart rates only.
  struct Banded {
    double step(double change) { return filter.step(level += change); }

    signal::BandPass filter;
    double level = 0;
  };

  struct Region {
    Colour colour{};
    /// Since the last crop, over the usual colour.
    Colour change{};
    double skin = 0;
    Banded green{{{0.7, 5}, 1, kCropRateHz}};
    double power = 0;
  };

  void measure(const Crop& crop);
  [[nodiscard]] Colour mean_change() const;
  Colour best_mix(const Colour& change);
  static Banded pulse_band() { return {{{0.7, 4}, 2, kCropRateHz}}; }

  Skin skin_;
  std::array<Region, kRegions> regions_;
  std::array<Banded, 3> colours_{pulse_band(), pulse_band(), pulse_band()};
  ColourPower power_{};
  std::size_t crops_ = 0;
  float pulse_ = 0;
};

}  // namespace samepulse::camera
