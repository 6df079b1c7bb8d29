#include "core/signal/pulse_stream.hpp"

#include <stdexcept>
#include <utility>

namespace samepulse::signal {
namespace {

constexpr double kVoteEveryS = 2;
constexpr double kTicksPerS = 1e5;

}  // namespace

PulseStream::PulseStream(Sensor sensor, double rate_hz, Sink sink)
    : sensor_(sensor),
      rate_hz_(rate_hz),
      sink_(std::move(sink)),
      check_(rate_hz, kWindowS),
      vote_(sensor),
      window_(samples_in(kWindowS, rate_hz)) {
  if (sensor.channels < 1 || sensor.channels > kMaxChannels) {
    throw std::invalid_argument("a sensor has 1 to 8 channels");
  }
  channels_.assign(sensor.channels, {Resampler(rate_hz), History<float>(window_.size()), 0, {}});
}

void PulseStream::reset() {
  for (Channel& channel : channels_) {
    channel.resampler = Resampler(rate_hz_);
    channel.recent.clear();
    channel.level = 0;
    channel.last_cell.reset();
  }
  check_.wipe();
  std::ranges::fill(window_, 0);
  vote_ = ChannelVote(sensor_);
  choice_.reset();
  origin_s_.reset();
  last_emitted_.reset();
  next_vote_s_ = 0;
}

void PulseStream::cut() {
  for (Channel& channel : channels_) channel.resampler.cut();
}

void PulseStream::push(const Frame& frame) {
  if (frame.clock_stepped) cut();
  if (!origin_s_) origin_s_ = frame.time_s;
  const double elapsed_s = frame.time_s - *origin_s_;
  if (choice_) {
    channels_[choice_->channel].resampler.push(
        elapsed_s, frame.pulse[choice_->channel],
        [this](std::int64_t cell, double value) { emit(cell, value); });
  } else {
    weigh_channels(elapsed_s, frame);
  }
}

[[gnu::noinline]] void PulseStream::weigh_channels(double elapsed_s, const Frame& frame) {
  // Rounding that depends on the clock's origin must not move a vote, and with it every window.
  const double rounded_s = std::round(elapsed_s * kTicksPerS) / kTicksPerS;
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    channels_[i].resampler.push(rounded_s, frame.pulse[i], [&](std::int64_t cell, double value) {
      keep(channels_[i], cell, value);
    });
  }
  if (rounded_s >= next_vote_s_) {
    next_vote_s_ = rounded_s + kVoteEveryS - 0.5 / kTicksPerS;
    vote();
  }
}

void PulseStream::keep(Channel& channel, std::int64_t cell, double value) {
  if (channel.last_cell != cell - 1) {
    channel.recent.clear();
    channel.level = value;
  }
  channel.last_cell = cell;
  channel.recent.push(static_cast<float>(value - channel.level));
}

void PulseStream::vote() {
  const auto length = std::ssize(window_);
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    const History<float>& recent = channels_[i].recent;
    if (recent.count() < length) continue;
    recent.copy(recent.count() - length, std::span(window_));
    vote_.add(i, check_.judge(window_));
  }
  if (!vote_.settled()) return;

  choice_ = vote_.leader();
  const Channel& chosen = channels_[choice_->channel];
  for (std::int64_t age = std::min(length, chosen.recent.count()); age > 0; --age) {
    emit(*chosen.last_cell + 1 - age, chosen.level + chosen.recent[chosen.recent.count() - age]);
  }
}

inline void PulseStream::emit(std::int64_t cell, double value) {
  const bool starts_stretch = last_emitted_ != cell - 1;
  last_emitted_ = cell;
  sink_({*origin_s_ + (static_cast<double>(cell) + 0.5) / rate_hz_,
         choice_->inverted ? -value : value, starts_stretch});
}

}  // namespace samepulse::signal
