#include "core/guard/gain_control.hpp"

#include <Eigen/Core>
#include <cmath>
#include <numbers>
#include <utility>

namespace samepulse::guard {

GainControl::GainControl() {
  for (std::size_t i = 0; i < kSpan; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i + 1) / kSpan;
    hann_[i] = (1 - std::cos(angle)) / kSpan;
  }
}

std::array<float, GainControl::kChannels> GainControl::push(float value) {
  const std::size_t newest = std::exchange(next_, (next_ + 1) % kSpan);
  // The newest value has no weight yet. Storing it first would stall these loads.
  using Span = Eigen::Map<const Eigen::Array<float, kSpan, 1>>;
  const Span hann(hann_.data());
  size_ = std::sqrt((Span(&wave_[next_]).square() * hann).sum());
  const float slope_size = std::sqrt((Span(&slope_[next_]).square() * hann).sum());
  slope_[newest] = slope_[newest + kSpan] = value - wave_[newest + kSpan - 1];
  wave_[newest] = wave_[newest + kSpan] = value;
  if (!std::isnormal(size_) || !std::isnormal(slope_size)) return {};
  const std::size_t middle = next_ + kLookAhead - 1;
  return {wave_[middle] / size_, slope_[middle] / slope_size};
}

void GainControl::reset() {
  wave_.fill(0);
  slope_.fill(0);
  next_ = 0;
  size_ = 0;
}

}  // namespace samepulse::guard
