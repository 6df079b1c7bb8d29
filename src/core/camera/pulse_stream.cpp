#include "core/camera/pulse_stream.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::camera {

PulseStream::PulseStream(Extractor& extractor, Sink sink)
    : extractor_(extractor), sink_(std::move(sink)) {}

void PulseStream::push(double time_s, const Crop& crop) {
  if (!std::isfinite(time_s) || (last_s_ && time_s <= *last_s_)) return;
  advance(time_s);
  if (!last_s_) {
    first_slot_ = slot_ = std::llround(std::ceil(time_s * kCropRateHz + 0.5));
    values_ = 0;
    mean_.fill(0);
  }
  while (last_s_) {
    const double slot_start_s = (static_cast<double>(slot_) - 0.5) / kCropRateHz;
    const double slot_end_s = (static_cast<double>(slot_) + 0.5) / kCropRateHz;
    blend(std::max(slot_start_s, *last_s_), std::min(slot_end_s, time_s), time_s, crop);
    if (slot_end_s > time_s) break;
    emit(extractor_.push(mean_), time_s);
    mean_.fill(0);
    ++slot_;
  }
  last_s_ = time_s;
  last_ = crop;
}

void PulseStream::advance(double now_s) {
  if (last_s_ && now_s - *last_s_ > kMaxBridgedGapS) finish(now_s);
}

void PulseStream::finish(double now_s) {
  if (std::exchange(last_s_, std::nullopt)) emit(extractor_.finish(), now_s);
}

/// Adds a part of the straight line from the last crop to this one.
void PulseStream::blend(double from_s, double to_s, double time_s, const Crop& crop) {
  if (to_s <= from_s) return;
  const double share = (to_s - from_s) * kCropRateHz;
  const double along = ((from_s + to_s) / 2 - *last_s_) / (time_s - *last_s_);
  const auto of_last = static_cast<float>(share * (1 - along));
  const auto of_this = static_cast<float>(share * along);
  for (std::size_t i = 0; i < crop.size(); ++i) mean_[i] += of_last * last_[i] + of_this * crop[i];
}

void PulseStream::emit(std::span<const float> values, double now_s) {
  const Extractor::Timing timing = extractor_.timing();
  for (const float value : values) {
    const std::size_t index = values_++;
    if (index < timing.warm_up_crops) continue;
    Frame frame;
    const std::int64_t slot = first_slot_ + static_cast<std::int64_t>(index);
    frame.time_s = static_cast<double>(slot) / kCropRateHz + timing.lead_s;
    frame.pulse[0] = value;
    frame.delay_s = std::max(0.0, now_s - frame.time_s);
    sink_(frame);
  }
}

}  // namespace samepulse::camera
