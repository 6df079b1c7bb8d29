#include "core/camera/rhythm_advance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/signal/statistics.hpp"

namespace samepulse::camera {

RhythmAdvance::RhythmAdvance(std::unique_ptr<Extractor> late, double by_s)
    : late_(std::move(late)), by_crops_(by_s * kCropRateHz) {
  waiting_.reserve(Repetition::kLongestBeat + 2);
  values_.reserve(waiting_.capacity());
}

std::span<const float> RhythmAdvance::push(const Crop& crop) {
  values_.clear();
  for (const float value : late_->push(crop)) {
    repetition_.step(value);
    waiting_.push_back(value);
  }
  const double beat = repetition_.beat();
  const double share = by_crops_ / std::max(beat, by_crops_);
  while (static_cast<double>(waiting_.size()) >= beat + 1) {
    const double next_beat = signal::interpolate(waiting_, beat);
    values_.push_back(static_cast<float>(std::lerp(waiting_.front(), next_beat, share)));
    waiting_.erase(waiting_.begin());
  }
  return values_;
}

std::span<const float> RhythmAdvance::finish() {
  late_->finish();
  repetition_ = {};
  values_.assign(waiting_.begin(), waiting_.end());
  waiting_.clear();
  return values_;
}

}  // namespace samepulse::camera
