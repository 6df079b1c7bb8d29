#include "train/guard_noise.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/guard/encoder.hpp"
#include "core/signal/pulse_check.hpp"
#include "io/input_error.hpp"
#include "sim/random.hpp"
#include "train/guard_rehearsal.hpp"
#include "train/random_walk.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;
using Rows = Sides::Rows;

constexpr double kRateHz = Encoder::kRateHz;
constexpr std::size_t kClipSamples = 1200;
constexpr std::size_t kMostClips = 5000;
constexpr double kFlickerShare = 0.25;
constexpr signal::Band kFlickerHz{4, 15};
constexpr double kPulseStrength = 1.2;
constexpr double kJunkStrength = 0.6;
constexpr double kFarDisguiseShare = 0.25;

void add_flicker(std::vector<double>& clip, sim::Draws& draws) {
  std::vector<double> steps(clip.size());
  std::adjacent_difference(clip.begin(), clip.end(), steps.begin());
  const double size = signal::moments(steps).deviation * std::exp(draws.uniform(-1, 2.5));
  const double hz = draws.uniform(kFlickerHz.low_hz, kFlickerHz.high_hz);
  const double wander_hz = std::exp(draws.uniform(-4, 0));
  const sim::Random wander(any_seed(draws));
  double turns = 0;
  for (std::size_t i = 0; i < clip.size(); ++i) {
    turns += (hz + wander_hz * wander.smooth(static_cast<double>(i) / kRateHz)) / kRateHz;
    clip[i] += size * std::sin(2 * std::numbers::pi * turns);
  }
}

/// Noise of any colour and band, in steps, spikes or swells, through a sensor's own filter or
/// none. Some rides on a sway that is too slow for a heart, and some under a lamp's flicker that is
/// too fast for one.
std::vector<double> noise_clip(sim::Draws& draws) {
  const double low_hz = 0.05 * std::exp(draws.uniform(0, 4));
  const double high_hz = std::clamp(low_hz * std::exp(draws.uniform(0.5, 3)), 0.15, 15.0);
  signal::BandPass band({low_hz, high_hz}, 1 + draws.below(4), kRateHz);
  const bool filtered = draws.chance(0.8);
  const double memory = draws.chance(0.5) ? std::sqrt(draws.uniform()) : 0;
  RandomWalk walk(draws, memory, 0.01);
  const double hiss = std::exp(draws.uniform(-14, -2));
  const double swell = draws.chance(0.3) ? draws.uniform(0, 1.5) : 0;
  const sim::Random swells(any_seed(draws));
  const double sway = draws.chance(0.25) ? std::exp(draws.uniform(0, 9)) : 0;
  const double sway_step = 2 * std::numbers::pi * draws.uniform(0.02, 0.5) / kRateHz;
  std::vector<double> clip;
  while (clip.size() < kClipSamples) {
    const double size = std::exp(swell * swells.smooth(static_cast<double>(clip.size()) / kRateHz));
    const double stepped = walk.next(size);
    clip.push_back((filtered ? band.step(stepped) : stepped) + hiss * draws.normal() +
                   sway * std::sin(sway_step * static_cast<double>(clip.size())));
  }
  if (draws.chance(kFlickerShare)) add_flicker(clip, draws);
  return clip;
}

/// Some of a wave: at another speed and either way up, or in a far disguise.
std::vector<double> real_clip(const Wave& wave, sim::Draws& draws) {
  const auto length = static_cast<double>(wave.raw.size());
  double position = draws.uniform(1, std::max(1.0, length - kClipSamples));
  if (draws.chance(kFarDisguiseShare)) {
    const auto clip = Disguise::far(draws).apply(wave.filtered, position, kClipSamples);
    return {clip.begin(), clip.end()};
  }
  const double speed = std::exp(draws.uniform(-0.25, 0.25));
  const double sign = draws.chance(0.1) ? -1 : 1;
  std::vector<double> clip;
  // NOLINTNEXTLINE(bugprone-float-loop-counter)
  for (; clip.size() < kClipSamples && position < length; position += speed)
    clip.push_back(sign * signal::interpolate(wave.raw, position));
  return clip;
}

/// Keeps each window's summary in the rows that `sort` gives for its quality and signal, if any.
void gather(const std::vector<double>& clip, const nn::Model& model, auto sort) {
  Encoder encoder(model);
  for (std::size_t i = 0; i < clip.size(); ++i) {
    const auto window = encoder.push(clip[i]);
    if (!window) continue;
    const std::size_t start = i + 1 - guard::GainControl::kLookAhead - kWindowSamples;
    if (Rows* rows = sort(window->quality, std::span(clip).subspan(start, kWindowSamples)))
      rows->emplace_back(encoder.summary().begin(), encoder.summary().end());
  }
}

}  // namespace

std::vector<float> pulse_and_noise_pairs(const WavePicker& picker, const nn::Model& encoder,
                                         const TrainSettings& settings) {
  const auto add_clips = [&](sim::Draws& draws, Sides& sides) {
    gather(noise_clip(draws), encoder, [&](float, signal::Values) { return &sides.second; });
    signal::PulseCheck check(kRateHz, kWindowSamples / kRateHz);
    gather(real_clip(picker.pick(draws), draws), encoder,
           [&](float quality, signal::Values values) {
             const double strength = check.judge(values).strength;
             if (strength >= kPulseStrength) return &sides.first;
             return strength < kJunkStrength && quality < kJunkQuality ? &sides.second : nullptr;
           });
  };
  auto rows = rehearse_pairs(picker, kMostClips, settings, "Gathering pulses and noise", add_clips);
  if (rows.empty()) throw io::InputError("training found too little clear pulse");
  return rows;
}

}  // namespace samepulse::lab
