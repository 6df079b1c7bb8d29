#include "core/signal/pulse_probe.hpp"

#include "core/refuse.hpp"

namespace samepulse::signal {
namespace {

constexpr double kTicksPerS = 1e5;

}  // namespace

PulseProbe::PulseProbe(Sensor sensor, double rate_hz)
    : rate_hz_(rate_hz), window_cells_(samples_in(kWindowS, rate_hz)) {
  if (sensor.channels < 1 || sensor.channels > kMaxChannels) {
    refuse("a sensor has 1 to 8 channels");
  }
  channels_.reserve(sensor.channels);
  while (channels_.size() < sensor.channels)
    channels_.push_back({Resampler(rate_hz), RecentWave(window_cells_), {}});
}

bool PulseProbe::push(const Frame& frame, const Listener& listener) {
  if (frame.clock_stepped) cut();
  if (!origin_s_) origin_s_ = frame.time_s;
  // Rounding that depends on the clock's origin must not move a check, and with it every window.
  const double elapsed_s = std::round((frame.time_s - *origin_s_) * kTicksPerS) / kTicksPerS;
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    Channel& channel = channels_[i];
    channel.resampler.push(elapsed_s, frame.pulse[i], [&](std::int64_t cell, double value) {
      if (std::exchange(channel.last_cell, cell) != cell - 1) channel.recent.clear();
      channel.recent.push(value);
      if (listener) listener(i, cell, value);
    });
  }
  if (elapsed_s < due_s_) return false;
  due_s_ = elapsed_s + kEveryS - 0.5 / kTicksPerS;
  return true;
}

void PulseProbe::cut() {
  for (Channel& channel : channels_) channel.resampler.cut();
}

void PulseProbe::reset() {
  for (Channel& channel : channels_) {
    channel.resampler = Resampler(rate_hz_);
    channel.recent.clear();
    channel.last_cell.reset();
  }
  origin_s_.reset();
  due_s_ = 0;
}

Samples PulseProbe::window(std::size_t channel) {
  const auto last_cell = static_cast<double>(channels_[channel].last_cell.value_or(0));
  if (last_cell + 2 < (due_s_ - kEveryS - kMaxBridgedGapS) * rate_hz_) return {};
  return channels_[channel].recent.at_most(window_cells_);
}

}  // namespace samepulse::signal
