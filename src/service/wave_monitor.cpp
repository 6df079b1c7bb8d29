#include "service/wave_monitor.hpp"

namespace samepulse::service {

WaveMonitor::WaveMonitor(Sensor sensor)
    : sensor_(sensor), probe_(sensor, kRateHz), inverted_(sensor.polarity == Polarity::down) {}

void WaveMonitor::push(const Frame& frame) {
  if (!probe_.push(frame)) return;
  judged_s_ = frame.time_s;
  evidence_ = check_.judge(probe_.window(best_));
  // The plot stays on a channel for as long as that is clear.
  for (std::size_t i = 0; i < sensor_.channels && !evidence_.unmistakable(); ++i) {
    const signal::PulseEvidence other = i != best_ ? check_.judge(probe_.window(i)) : evidence_;
    if (other.strength <= evidence_.strength) continue;
    evidence_ = other;
    best_ = i;
    taken_.reset();
  }
  if (evidence_.unmistakable()) inverted_ = evidence_.is_inverted(sensor_.polarity);
}

std::vector<float> WaveMonitor::take() {
  const auto& last_cell = probe_.channels()[best_].last_cell;
  const signal::Samples window = probe_.window(best_);
  if (!last_cell || window.empty()) return {};
  const std::int64_t fresh = *last_cell - std::exchange(taken_, last_cell).value_or(-INT32_MAX);
  const double level = probe_.channels()[best_].recent.level();
  // After a hole or a change of channel, the level is another.
  if (fresh >= std::ssize(window)) {
    filter_.reset(level + window.back());
    return {};
  }
  std::vector<float> values;
  for (const double value : window.last(fresh))
    values.push_back(static_cast<float>((inverted_ ? -1 : 1) * filter_.step(level + value)));
  return values;
}

std::string_view WaveMonitor::quality(double now_s) const {
  if (now_s > judged_s_ + 2 * signal::PulseProbe::kEveryS || !evidence_.plausible()) return "none";
  return evidence_.unmistakable() ? "clear" : "weak";
}

}  // namespace samepulse::service
