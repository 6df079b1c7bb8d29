#pragma once

#include <array>

#include "core/camera/extractor.hpp"
#include "core/camera/fingertip.hpp"
#include "core/camera/skin.hpp"
#include "core/signal/butterworth.hpp"

/// Networks draw pulse-like waves from noise, so whether there is a pulse at all is judged apart
/// from them. In place of a pulse, these give its evidence: 1 or more where it is plain.
namespace samepulse::camera {

/// Blood darkens and reddens the whole face at once. So the brightness of each half should follow
/// the colour of the other, with which it shares no noise. A change of light moves no colour.
class FacePulseLiveness final : public Extractor {
 public:
  FacePulseLiveness();

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  /// Relative changes in the pulse's band.
  struct Change {
    double brightness = 0;
    double colour = 0;
  };

  [[nodiscard]] double evidence() const;

  Skin skin_;
  WipedVector<signal::BandPass> filters_;
  /// Of both halves, the oldest first.
  WipedVector<std::array<Change, 2>> changes_;
  float evidence_ = 0;
};

/// A fingertip's pulse is strong, and repeats.
class FingertipLiveness final : public Extractor {
 public:
  FingertipLiveness();

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  [[nodiscard]] double evidence() const;

  Fingertip fingertip_;
  signal::BandPass filter_;
  WipedVector<double> pulse_;
  float evidence_ = 0;
};

}  // namespace samepulse::camera
