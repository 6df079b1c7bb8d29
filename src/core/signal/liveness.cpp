#include "core/signal/liveness.hpp"

#include <algorithm>
#include <cmath>

namespace samepulse::signal {
namespace {

/// A sign is proof of life at so many times the noise, plus what a machine shows without noise.
struct Proof {
  float times_noise;
  float least;

  [[nodiscard]] float weigh(float sign, float noise) const {
    return sign / (times_noise * noise + least);
  }
};
/// In square radians, against the noise in one cycle.
constexpr Proof kVariability{7, 8e-3F};
/// As a share of the fundamental's power, against the noise in the mean of the cycles.
constexpr Proof kShape{18, 1.5e-4F};
/// Mains wanders in timing alone, so timing counts for at most this many times the shape's
/// variance.
constexpr float kMostTiming = 12;
/// Beyond this variance, in square radians, cycles are at random, as those of noise are.
constexpr float kRandomTiming = 0.6F;
/// A lamp keeps its shape however a shadow or a second lamp makes it vary, so within this distance
/// both signs count for less.
constexpr float kTrueToShape = 8e-4F;
/// No lamp varies this much, so the shape needn't be looked at.
constexpr float kBeyondLamps = 5;
constexpr float kSteepestUpstroke = 0.19F;

/// As a share of the fundamental's. No sensor shows less.
constexpr float kLeastPower = 3e-6F;

float score_of(const Oscillation& found) {
  constexpr auto kMost = static_cast<float>(2 * Liveness::kAlive);
  const float variability =
      std::min({found.timing_variance, kMostTiming * found.shape_variances[0], kRandomTiming});
  float life = kVariability.weigh(variability, found.noise_in_one);
  if (std::isfinite(life) && life > kBeyondLamps) return kMost;
  const auto [from_lamp, from_machine] = distance_from_machines(found.sum, found.period);
  if (std::abs(found.steepness) <= kSteepestUpstroke)
    life += kShape.weigh(from_machine, found.noise_in_mean);
  const float unlike_lamp = std::min(from_lamp / kTrueToShape, 1.0F);
  life *= unlike_lamp * unlike_lamp;
  return std::isfinite(life) ? std::clamp(life, 0.0F, kMost) : 0;
}

}  // namespace

double Liveness::score(Samples raw, Scratch scratch) const {
  const std::size_t length = std::min(raw.size(), kPiece);
  const std::size_t pieces = std::max<std::size_t>(1, (raw.size() + kPiece * 2 / 3) / kPiece);
  float total = 0;
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const std::size_t age = (raw.size() - length) * piece / std::max<std::size_t>(1, pieces - 1);
    if (const auto found = finder_.find(raw.subspan(raw.size() - length - age, length), scratch))
      total += score_of(*found);
  }
  return total / static_cast<float>(pieces);
}

std::optional<LifeSigns> Liveness::signs(Samples raw, Scratch scratch) const {
  const auto found = finder_.find(raw.last(std::min(raw.size(), kPiece)), scratch);
  if (!found) return std::nullopt;
  const auto [from_lamp, from_machine] = distance_from_machines(found->sum, found->period);
  LifeSigns signs{};
  auto* out = signs.begin();
  const auto add_powers = [&out](Samples powers) {
    for (const float power : powers) *out++ = std::log(std::max(power, 0.0F) + kLeastPower);
  };
  add_powers(std::array{found->period, found->noise_in_one, found->timing_variance,
                        found->length_variance, found->size_variance, from_lamp, from_machine});
  add_powers(found->shape_variances);
  add_powers(found->troughs);
  for (const auto& sum : std::span(found->sum).subspan(1)) {
    const std::complex<float> harmonic = sum / found->sum.front().real();
    const float power = std::norm(harmonic) + kLeastPower;
    // Its direction, and how far that can be relied on.
    const float scale = 1 / std::sqrt(power + found->noise_in_mean);
    *out++ = std::log(power);
    *out++ = harmonic.real() * scale;
    *out++ = harmonic.imag() * scale;
  }
  for (const auto& [covariance, correlation, length_correlation] : found->in_step) {
    *out++ = std::log(std::max(covariance, 0.0F) + kLeastPower);
    *out++ = correlation;
    *out++ = length_correlation;
  }
  *out++ = found->steepness;
  *out++ = score_of(*found);
  if (!std::ranges::all_of(signs, [](float sign) { return std::isfinite(sign); }))
    return std::nullopt;
  return signs;
}

}  // namespace samepulse::signal
