#include "core/session/wear_watch.hpp"

#include "core/signal/wipe.hpp"

namespace samepulse::session {
namespace {

constexpr std::size_t kSteps = signal::Texture::kSteps;
constexpr float kLeastSmoothness = 0.6F;
/// The range of the logarithm of its size, plus the mean evidence of a pulse. Steady noise has
/// about 0.4 and 0.55.
constexpr float kLeastLiveliness = 1.05F;
/// Seconds left out at each end of that range, so that a knock or a shadow counts for nothing.
constexpr std::size_t kTrim = 4;

}  // namespace

WearWatch::WearWatch(Sensor sensor, signal::PulseCheck& check)
    : check_(check),
      stride_(signal::samples_in(1.0 / kSteps, check.input_rate_hz())),
      probe_(sensor, check.input_rate_hz()) {
  seconds_.reserve(sensor.channels);
  while (seconds_.size() < sensor.channels) seconds_.emplace_back(kSeconds);
}

bool WearWatch::push(const Frame& frame) {
  if (!probe_.push(frame)) return false;
  bool worn = false;
  for (std::size_t i = 0; i < seconds_.size(); ++i) {
    const signal::Samples window = probe_.window(i);
    if (window.size() < (2 * kSteps + 1) * stride_) continue;
    const signal::PulseEvidence evidence = check_.judge(window);
    if (evidence.plausible()) pulse_s_ = frame.time_s;
    for (const std::size_t later : {kSteps * stride_, std::size_t{0}}) {
      seconds_[i].push({signal::texture_of(window.first(window.size() - later), stride_),
                        static_cast<float>(evidence.strength)});
    }
    worn = worn || evidence.heartlike() || is_restless_body(seconds_[i]);
  }
  return worn;
}

bool WearWatch::is_restless_body(const signal::History<Second>& seconds) {
  if (std::cmp_less(seconds.count(), kSeconds)) return false;
  std::array<float, kSeconds> log_sizes{};
  std::array<float, kSeconds> smoothness{};
  float strength = 0;
  for (std::size_t i = 0; i < kSeconds; ++i) {
    const Second second = seconds[seconds.count() - 1 - static_cast<std::int64_t>(i)];
    log_sizes[i] = second.log_size;
    smoothness[i] = second.smoothness;
    strength += second.strength / kSeconds;
  }
  std::ranges::sort(log_sizes);
  const float range = log_sizes[kSeconds - 1 - kTrim] - log_sizes[kTrim];
  // A lamp has no strength at all, however its brightness changes.
  return strength > 0 && signal::median(smoothness) > kLeastSmoothness &&
         range + strength >= kLeastLiveliness;
}

void WearWatch::reset() {
  signal::wipe_stack();
  probe_.reset();
  check_.wipe();
  for (auto& seconds : seconds_) seconds.clear();
  pulse_s_ = -HUGE_VAL;
  signal::keep_writes(this);
}

}  // namespace samepulse::session
