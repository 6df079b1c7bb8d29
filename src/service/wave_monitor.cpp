#include "service/wave_monitor.hpp"

#include <utility>

namespace samepulse::service {
namespace {

constexpr double kWindowS = 8;
constexpr auto kWindow = static_cast<std::int64_t>(kWindowS * WaveMonitor::kRateHz);
constexpr double kJudgeEveryS = 2;

}  // namespace

WaveMonitor::WaveMonitor(Sensor sensor)
    : polarity_(sensor.polarity),
      check_(kRateHz, kWindowS),
      channels_(sensor.channels,
                {signal::Resampler(kRateHz), signal::BandPass({0.5, 8}, 2, kRateHz),
                 signal::History<double>(kWindow)}),
      inverted_(sensor.polarity == Polarity::down) {}

void WaveMonitor::push(const Frame& frame) {
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    Channel& channel = channels_[i];
    channel.resampler.push(frame.time_s, frame.pulse[i], [&](std::int64_t cell, double value) {
      if (std::exchange(channel.last_cell, cell) != cell - 1) {
        channel.filter.reset(value);
        channel.recent.clear();
      }
      channel.recent.push(value);
      const double filtered = channel.filter.step(value);
      if (shown_) channel.fresh.push_back(static_cast<float>(filtered));
    });
  }
  if (frame.time_s < judged_s_ + kJudgeEveryS) return;
  judged_s_ = frame.time_s;
  choose_channel();
  if (evidence_.plausible()) pulse_s_ = frame.time_s;
}

std::vector<float> WaveMonitor::take() {
  std::vector<float> values = channels_[best_].fresh;
  for (Channel& channel : channels_) channel.fresh.clear();
  for (float& value : values) value = inverted_ ? -value : value;
  return values;
}

void WaveMonitor::choose_channel() {
  std::vector<signal::PulseEvidence> found;
  for (const Channel& channel : channels_) {
    std::vector<double> window(std::min(kWindow, channel.recent.count()));
    channel.recent.copy(channel.recent.count() - std::ssize(window), std::span(window));
    found.push_back(check_.judge(window));
  }
  // The plot stays on a channel for as long as that is clear.
  if (!found[best_].unmistakable())
    best_ = std::ranges::max_element(found, {}, &signal::PulseEvidence::strength) - found.begin();
  evidence_ = found[best_];
  if (evidence_.unmistakable()) inverted_ = evidence_.is_inverted(polarity_);
}

std::string_view WaveMonitor::quality(double now_s) const {
  if (now_s > pulse_s_ + 2 * kJudgeEveryS) return "none";
  if (evidence_.unmistakable()) return "clear";
  return evidence_.plausible() ? "weak" : "none";
}

}  // namespace samepulse::service
