#include "train/guard_disguise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace samepulse::lab {
namespace {

/// Natural logarithms of the speed.
constexpr double kSlightSpeed = 0.08;
constexpr double kNearSpeed = 0.2;
constexpr double kSlowest = -0.6;
constexpr double kFastest = 0.45;
constexpr double kMostWarp = 0.5;
constexpr double kMostCurve = 0.3;
/// A corner of 1.5 Hz.
constexpr double kLeastLeak = 0.74;
constexpr double kInvertedShare = 0.05;
/// In typical sizes. Beyond it lies motion, which isn't squared.
constexpr float kHighestPeak = 3;

/// 1 over the typical size, or 1 if there is none.
float scale_of(std::span<const float> values) {
  std::vector<float> sizes;
  for (std::size_t i = 0; i < values.size(); i += 3) sizes.push_back(std::abs(values[i]));
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return std::isnormal(*middle) ? 1 / (1.3F * *middle) : 1;
}

/// Catmull-Rom, which dulls a wave less than a straight line does.
float interpolate(std::span<const float> values, double position) {
  const auto i = static_cast<std::size_t>(position);
  const auto u = static_cast<float>(position - static_cast<double>(i));
  const float a = values[i - 1];
  const float b = values[i];
  const float c = values[i + 1];
  const float d = values[i + 2];
  return b + u / 2 * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)));
}

/// `tilt` is the deviation of the filter's pole from its zero, as a share of the room above that.
Disguise linear_disguise(double most_log_speed, double tilt, sim::Draws& draws) {
  const double zero = draws.uniform(0, 0.85);
  const double pole = std::clamp(zero + tilt * (1 - zero) * draws.normal(), -0.3, 0.9);
  return {.speed = std::exp(draws.uniform(-most_log_speed, most_log_speed)),
          .zero = static_cast<float>(zero),
          .pole = static_cast<float>(pole),
          .sign = draws.chance(kInvertedShare) ? -1.0F : 1.0F};
}

}  // namespace

void normalise(std::span<float> values) {
  const float scale = scale_of(values);
  for (float& value : values) value = std::clamp(value * scale, -1e4F, 1e4F);
}

Disguise Disguise::slight(sim::Draws& draws) {
  return linear_disguise(kSlightSpeed, 0.2, draws);
}

Disguise Disguise::near(sim::Draws& draws) {
  return linear_disguise(kNearSpeed, 0.5, draws);
}

Disguise Disguise::far(sim::Draws& draws) {
  Disguise disguise = near(draws);
  disguise.speed = std::exp(draws.uniform(kSlowest, kFastest));
  disguise.warp = static_cast<float>(kMostWarp * draws.uniform(-0.3, 1));
  disguise.curve = static_cast<float>(kMostCurve * std::max(draws.uniform(-0.5, 1), 0.0));
  disguise.leak = static_cast<float>(std::lerp(0.97, kLeastLeak, std::pow(draws.uniform(), 2)));
  return disguise;
}

std::vector<float> Disguise::apply(std::span<const float> wave, double start,
                                   std::size_t count) const {
  const auto rest = wave.subspan(static_cast<std::size_t>(start));
  const float scale = scale_of(rest.first(std::min(count, rest.size())));
  std::vector<float> values;
  float seen = NAN;
  float passed = 0;
  float output = 0;
  for (double at = start; values.size() < count && at + 2 < static_cast<double>(wave.size());) {
    const float value = scale * interpolate(wave, at);
    const float bounded = std::clamp(value, -1.0F, kHighestPeak);
    const float last_seen = std::exchange(seen, value + curve * bounded * bounded);
    const float before =
        std::exchange(passed, values.empty() ? value : seen - last_seen + leak * passed);
    output = values.empty() ? passed : passed - zero * before + pole * output;
    values.push_back(sign * output);
    at += speed * std::exp(warp * std::min(bounded, 1.0F));
  }
  return values;
}

}  // namespace samepulse::lab
