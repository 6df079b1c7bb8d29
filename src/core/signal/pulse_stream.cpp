#include "core/signal/pulse_stream.hpp"

#include <utility>

namespace samepulse::signal {

PulseStream::PulseStream(Sensor sensor, PulseCheck& check, Sink sink)
    : sensor_(sensor),
      check_(check),
      rate_hz_(check.input_rate_hz()),
      sink_(std::move(sink)),
      probe_(sensor, rate_hz_),
      vote_(sensor) {}

void PulseStream::reset() {
  probe_.reset();
  vote_ = ChannelVote(sensor_);
  choice_.reset();
  origin_s_.reset();
  last_emitted_.reset();
}

void PulseStream::push(const Frame& frame) {
  if (!origin_s_) origin_s_ = frame.time_s;
  if (!choice_) {
    if (probe_.push(frame)) vote();
    return;
  }
  if (frame.clock_stepped) cut();
  probe_.channels()[choice_->channel].resampler.push(
      frame.time_s - *origin_s_, frame.pulse[choice_->channel],
      [this](std::int64_t cell, double value) { emit(cell, value); });
}

[[gnu::noinline]] void PulseStream::vote() {
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    const Values window = probe_.window(i);
    if (probe_.is_whole(window)) vote_.add(i, check_.judge(window));
  }
  if (!vote_.settled()) return;

  choice_ = vote_.leader();
  const PulseProbe::Channel& chosen = probe_.channels()[choice_->channel];
  const Values window = probe_.window(choice_->channel);
  std::int64_t cell = chosen.last_cell.value_or(0) - std::ssize(window);
  for (const double value : window) emit(++cell, chosen.level + value);
}

inline void PulseStream::emit(std::int64_t cell, double value) {
  const bool starts_stretch = last_emitted_ != cell - 1;
  last_emitted_ = cell;
  sink_({*origin_s_ + (static_cast<double>(cell) + 0.5) / rate_hz_,
         choice_->inverted ? -value : value, starts_stretch});
}

}  // namespace samepulse::signal
