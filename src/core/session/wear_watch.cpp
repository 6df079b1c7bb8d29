#include "core/session/wear_watch.hpp"

#include "core/signal/wipe.hpp"

namespace samepulse::session {
namespace {

constexpr std::size_t kSteps = signal::Texture::kSteps;
/// The range of the logarithm of its size, plus the mean evidence of a pulse. Steady noise has
/// about 0.4 and 0.55.
constexpr float kLeastLiveliness = 1.05F;
/// One second in so many is left out at each end of that range, so that a knock or a shadow counts
/// for nothing.
constexpr std::size_t kTrimEvery = 6;
/// Once all its seconds would have come, this many will do, or a dropout would cost the session.
constexpr std::size_t kLeastSeconds = 14;
/// For the next second, across a dropout.
constexpr float kLongestWaitS = 7;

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
  first_s_ = std::min(first_s_, frame.time_s);
  const auto now_s = static_cast<float>(frame.time_s - first_s_);
  bool worn = false;
  for (std::size_t i = 0; i < seconds_.size(); ++i) {
    if (const signal::Samples window = probe_.window(i);
        window.size() >= (2 * kSteps + 1) * stride_) {
      const signal::PulseEvidence evidence = check_.judge(window);
      if (evidence.plausible()) pulse_s_ = frame.time_s;
      for (const std::size_t later : {kSteps * stride_, std::size_t{0}}) {
        seconds_[i].push({signal::texture_of(window.first(window.size() - later), stride_),
                          static_cast<float>(evidence.strength)});
      }
      fed_s_[i] = now_s;
      worn = worn || evidence.heartlike();
    }
    const std::size_t needed = now_s > kSeconds + 1 ? kLeastSeconds : kSeconds;
    worn = worn || (std::cmp_greater_equal(seconds_[i].count(), needed) &&
                    now_s <= fed_s_[i] + kLongestWaitS && is_restless_body(seconds_[i]));
  }
  return worn;
}

bool WearWatch::is_restless_body(const signal::History<Second>& seconds) {
  const std::size_t count = std::min(static_cast<std::size_t>(seconds.count()), kSeconds);
  std::array<std::array<float, kSeconds>, 2> room{};
  const std::span log_sizes = std::span(room[0]).first(count);
  const std::span smoothness = std::span(room[1]).first(count);
  float strength = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Second second = seconds[seconds.count() - 1 - static_cast<std::int64_t>(i)];
    log_sizes[i] = second.log_size;
    smoothness[i] = second.smoothness;
    strength += second.strength / static_cast<float>(count);
  }
  std::ranges::sort(log_sizes);
  const std::size_t trim = (count + kTrimEvery - 1) / kTrimEvery;
  const float range = log_sizes[count - 1 - trim] - log_sizes[trim];
  // A lamp has no strength at all, however its brightness changes.
  return strength > 0 && signal::median(smoothness) > Second::kLeastOnBody &&
         range + strength >= kLeastLiveliness;
}

void WearWatch::reset() {
  signal::wipe_stack();
  probe_.reset();
  check_.wipe();
  for (auto& seconds : seconds_) seconds.clear();
  fed_s_ = {};
  first_s_ = HUGE_VAL;
  pulse_s_ = -HUGE_VAL;
  signal::keep_writes(this);
}

}  // namespace samepulse::session
