#include "core/signal/trace.hpp"

#include <algorithm>
#include <limits>

#include "core/refuse.hpp"

namespace samepulse::signal {

Trace::Trace(Sensor sensor, double rate_hz, double length_s)
    : sensor_(sensor), rate_hz_(rate_hz), length_(samples_in(length_s, rate_hz)) {
  if (sensor.channels < 1 || sensor.channels > kMaxChannels) {
    refuse("a sensor has 1 to 8 channels");
  }
  resamplers_.assign(sensor.channels, Resampler(rate_hz));
  cells_.resize(sensor.channels * length_);
  begin(0);
}

void Trace::begin(double start_s) {
  std::ranges::fill(resamplers_, Resampler(rate_hz_, start_s));
  std::ranges::fill(cells_, std::numeric_limits<double>::quiet_NaN());
}

void Trace::push(const Frame& frame) {
  for (std::size_t i = 0; i < resamplers_.size(); ++i) {
    if (frame.clock_stepped) resamplers_[i].cut();
    resamplers_[i].push(frame.time_s, frame.pulse[i], [&](std::int64_t cell, double value) {
      const auto index = static_cast<std::size_t>(cell);
      if (cell >= 0 && index < length_) cells_[i * length_ + index] = value;
    });
  }
}

bool Trace::covers(std::size_t cell) const {
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    if (!std::isnan(channel(i)[cell])) return true;
  }
  return false;
}

}  // namespace samepulse::signal
