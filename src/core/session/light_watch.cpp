#include "core/session/light_watch.hpp"

#include <functional>
#include <numbers>
#include <utility>

namespace samepulse::session {
namespace {

constexpr std::size_t kSeconds = 8;
/// Hiss has at most this mean smoothness, and this range in the logarithm of its size. If it is as
/// loud as the pulse it must be rougher, since a shaken wrist gives the like.
constexpr float kMostSmoothness = 0.58F;
constexpr float kMostLoudSmoothness = 0.52F;
constexpr float kMostSizeRange = 1.1F;
/// A weak pulse is rough with the sensor's noise already.
constexpr float kLeastRoughening = 0.1F;
/// A weak pulse under hiss is as rough as the hiss, but its wave is slower. Drift is slow too, and
/// rougher than this.
constexpr float kLeastMobilityHz = 2.6F;
constexpr float kMostSlowSmoothness = 0.3F;
/// Even a paced heart seldom has less liveness.
constexpr double kLifeless = 0.1;
/// A smooth sway can be as lifeless, but does not repeat so well. Nor does a rough lamp.
constexpr double kLampsPeriodicity = 0.85;
constexpr float kUsualMemory = 0.95F;

/// Raw counts lie at least this many times their swing from 0. A filtered wave has no level.
constexpr float kLeastRawLevel = 10;
/// Shares of the level: what moving a worn sensor does, and what leaving the skin does.
constexpr float kMostSway = 0.1F;
constexpr float kLeastStep = 0.25F;
/// A step is also this many times the pulse's RMS, which motion on a low level seldom is.
constexpr float kLeastSwings = 25;
/// Seconds of level before a step and after it, with one between for the step itself.
constexpr std::size_t kBeforeStep = 3;
constexpr std::size_t kAfterStep = 4;

/// Of one second, about its straight line, so that drift doesn't slow it. Infinite for a line.
float mobility_hz(signal::Samples values, const signal::Moments& moments, signal::Texture texture) {
  const auto count = static_cast<float>(values.size());
  float covariance = 0;
  for (float from_middle = (1 - count) / 2; const float value : values)
    covariance += from_middle++ * (value - static_cast<float>(moments.mean)) / count;
  const auto deviation = static_cast<float>(moments.deviation);
  const float variance = deviation * deviation - covariance * covariance * 12 / (count * count - 1);
  const float slope_per_s = std::exp(texture.log_size) * std::sqrt(float{signal::Texture::kSteps});
  return slope_per_s / std::sqrt(std::max(variance, 0.0F)) / (2 * std::numbers::pi_v<float>);
}

}  // namespace

LightWatch::LightWatch(signal::PulseCheck& check)
    : check_(check),
      samples_in_second_(signal::samples_in(1, check.input_rate_hz())),
      stride_(samples_in_second_ / signal::Texture::kSteps),
      recent_(kSeconds * samples_in_second_),
      seconds_(kSeconds) {}

bool LightWatch::push(double value) {
  recent_.push(value);
  if (static_cast<std::size_t>(recent_.count()) % samples_in_second_ != 0) return false;
  const signal::Samples values = recent_.latest(samples_in_second_ + stride_);
  const signal::Moments moments = signal::moments(values.last(samples_in_second_));
  const signal::Texture texture = signal::texture_of(values, stride_);
  seconds_.push({texture, static_cast<float>(recent_.level() + moments.mean),
                 static_cast<float>(moments.deviation),
                 mobility_hz(values.last(samples_in_second_), moments, texture)});
  return true;
}

LightWatch::Second LightWatch::second(std::size_t age) const {
  return seconds_[seconds_.count() - 1 - static_cast<std::int64_t>(age)];
}

float LightWatch::mean(auto of_second) const {
  float total = 0;
  for (std::size_t age = 0; age < kSeconds; ++age) total += std::invoke(of_second, second(age));
  return total / kSeconds;
}

bool LightWatch::is_steady_and_rough() const {
  if (std::isnan(usual_smoothness_) || std::cmp_less(seconds_.count(), kSeconds)) return false;
  float least = INFINITY;
  float most = -INFINITY;
  for (std::size_t age = 0; age < kSeconds; ++age) {
    least = std::min(least, second(age).log_size);
    most = std::max(most, second(age).log_size);
  }
  if (!(most - least < kMostSizeRange)) return false;
  const float limit =
      mean(&Second::deviation) < usual_deviation_ ? kMostSmoothness : kMostLoudSmoothness;
  return mean(&Second::smoothness) < std::min(limit, usual_smoothness_ - kLeastRoughening);
}

bool LightWatch::is_hiss() const {
  return is_steady_and_rough() && (mean(&Second::smoothness) < kMostSlowSmoothness ||
                                   mean(&Second::mobility_hz) >= kLeastMobilityHz);
}

bool LightWatch::is_flicker() {
  const std::size_t count = kSeconds * samples_in_second_;
  if (std::cmp_less(recent_.count(), count)) return false;
  const signal::Samples values = recent_.latest(count);
  return check_.liveness(values) < kLifeless &&
         (is_steady_and_rough() || check_.judge(values, 0).periodicity > kLampsPeriodicity);
}

bool LightWatch::lacks_pulse() {
  return std::cmp_greater_equal(recent_.count(), kSeconds * samples_in_second_) &&
         !check_.judge(recent_.latest(kSeconds * samples_in_second_)).plausible();
}

bool LightWatch::is_level(std::size_t youngest, std::size_t count) const {
  const float level = second(youngest).level;
  for (std::size_t age = youngest; age < youngest + count; ++age) {
    if (std::abs(second(age).level - level) > kMostSway * std::abs(level) ||
        kLeastRawLevel * second(age).deviation >= std::abs(level))
      return false;
  }
  return true;
}

bool LightWatch::has_stepped_off() {
  static_assert(kBeforeStep + 1 + kAfterStep == kSeconds);
  // The step begins in the first second that isn't level with those before it.
  if (!is_level(kAfterStep + 1, kBeforeStep) || is_level(kAfterStep, kBeforeStep + 1)) return false;
  const float before = second(kAfterStep + 1).level;
  float farthest = 0;
  for (std::size_t age = 0; age <= kAfterStep; ++age)
    farthest = std::max(farthest, std::abs(second(age).level - before));
  if (farthest < std::max(kLeastStep * std::abs(before), kLeastSwings * usual_deviation_))
    return false;
  return !is_level(0, kAfterStep) ||
         !check_.judge(recent_.latest(kAfterStep * samples_in_second_)).plausible();
}

void LightWatch::note_wear() {
  if (usual_deviation_ == 0) learn_smoothness();
}

void LightWatch::learn_smoothness() {
  const float smoothness = second(0).smoothness;
  if (std::isnan(usual_smoothness_)) usual_smoothness_ = smoothness;
  usual_smoothness_ = std::lerp(smoothness, usual_smoothness_, kUsualMemory);
}

void LightWatch::note_pulse() {
  learn_smoothness();
  // Motion must not raise it fast.
  const float deviation = second(0).deviation;
  usual_deviation_ = usual_deviation_ > 0 ? std::lerp(std::min(deviation, 2 * usual_deviation_),
                                                      usual_deviation_, kUsualMemory)
                                          : deviation;
}

void LightWatch::change_channel() {
  cut();
  seconds_.clear();
}

void LightWatch::reset() {
  change_channel();
  usual_deviation_ = 0;
  usual_smoothness_ = NAN;
}

void LightWatch::cut() {
  recent_.clear();
}

}  // namespace samepulse::session
