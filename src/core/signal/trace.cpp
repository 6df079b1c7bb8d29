#include "core/signal/trace.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/refuse.hpp"

namespace samepulse::signal {

Trace::Trace(Sensor sensor, double rate_hz, double length_s)
    : sensor_(sensor), rate_hz_(rate_hz), length_(samples_in(length_s, rate_hz)) {
  if (sensor.channels < 1 || sensor.channels > kMaxChannels) {
    refuse("a sensor has 1 to 8 channels");
  }
  inputs_.assign(sensor.channels, {Resampler(rate_hz)});
  cells_.resize(sensor.channels * length_);
  begin(0);
}

void Trace::begin(double start_s) {
  std::ranges::fill(inputs_, Input{Resampler(rate_hz_, start_s)});
  std::ranges::fill(cells_, std::numeric_limits<float>::quiet_NaN());
}

void Trace::drop_zeros_ended_by(const Frame& frame) {
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (!is_sample(frame.pulse[i]) || frame.pulse[i] == 0) continue;
    const auto cells = std::span(cells_).subspan(i * length_, length_);
    // One cell may be a wave's own zero.
    if (!std::exchange(inputs_[i].is_starting, false) || std::ranges::count(cells, 0.0F) < 2)
      continue;
    std::ranges::fill(cells, std::numeric_limits<float>::quiet_NaN());
    inputs_[i].resampler.cut();
  }
}

void Trace::push(const Frame& frame) {
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    Input& input = inputs_[i];
    const auto cells = std::span(cells_).subspan(i * length_, length_);
    if (frame.clock_stepped) input.resampler.cut();
    input.resampler.push(frame.time_s, frame.pulse[i], [&](std::int64_t cell, double value) {
      if (cell < 0 || cell >= std::ssize(cells)) return;
      const auto index = static_cast<std::size_t>(cell);
      if (index == 0 || std::isnan(cells[index - 1])) input.level = value;
      cells[index] = static_cast<float>(value - input.level);
    });
  }
}

}  // namespace samepulse::signal
