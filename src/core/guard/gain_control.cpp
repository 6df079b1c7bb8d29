#include "core/guard/gain_control.hpp"

#include <Eigen/Core>
#include <cmath>
#include <numbers>

namespace samepulse::guard {

GainControl::GainControl() {
  for (std::size_t i = 0; i < kSpan; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i + 1) / kSpan;
    hann_[i] = static_cast<float>((1 - std::cos(angle)) / kSpan);
  }
}

std::array<float, GainControl::kChannels> GainControl::push(float value) {
  slope_[next_] = slope_[next_ + kSpan] = value - wave_[next_ + kSpan - 1];
  wave_[next_] = wave_[next_ + kSpan] = value;
  next_ = (next_ + 1) % kSpan;

  using Span = Eigen::Map<const Eigen::Array<float, kSpan, 1>>;
  const auto rms = [this](const std::array<float, 2 * kSpan>& ring) {
    return std::sqrt((Span(&ring[next_]).square() * Span(hann_.data())).sum());
  };
  size_ = rms(wave_);
  const float slope_size = rms(slope_);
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
