#pragma once

#include <memory>

#include "core/camera/extractor.hpp"
#include "core/camera/repetition.hpp"
#include "core/camera/wiped.hpp"

namespace samepulse::camera {

/// Mends an extractor that draws its beats on time but follows a change of rhythm late, which would
/// make a relayed wearable look in step. Each value is blended with the one a beat after it, so the
/// rhythm moves earlier and the beats stay. It looks ahead by that beat.
class RhythmAdvance final : public Extractor {
 public:
  /// `late` gives each value at once.
  RhythmAdvance(std::unique_ptr<Extractor> late, double by_s);

  [[nodiscard]] Timing timing() const override { return late_->timing(); }
  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  std::unique_ptr<Extractor> late_;
  double by_crops_;
  Repetition repetition_;
  /// The oldest first.
  WipedVector<double> waiting_;
  WipedVector<float> values_;
};

}  // namespace samepulse::camera
