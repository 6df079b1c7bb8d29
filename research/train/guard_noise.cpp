#include "train/guard_noise.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/guard/encoder.hpp"
#include "core/signal/pulse_check.hpp"
#include "io/input_error.hpp"
#include "train/random_walk.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;
using Rows = std::vector<std::vector<float>>;

constexpr double kRateHz = Encoder::kRateHz;
constexpr std::size_t kClipSamples = 1200;
/// Clips for each minute of real signal, and the most.
constexpr std::size_t kClipsOfMinute = 2;
constexpr std::size_t kMostClips = 5000;
constexpr double kFlickerShare = 0.25;
constexpr signal::Band kFlickerHz{4, 15};
constexpr double kPulseStrength = 1.2;
constexpr double kJunkStrength = 0.6;
constexpr float kJunkQuality = 0.15F;

void add_flicker(std::vector<double>& clip, sim::Draws& draws) {
  std::vector<double> steps(clip.size());
  std::adjacent_difference(clip.begin(), clip.end(), steps.begin());
  const double size = signal::moments(steps).deviation * std::exp(draws.uniform(-1, 2.5));
  const double hz = draws.uniform(kFlickerHz.low_hz, kFlickerHz.high_hz);
  const double wander_hz = std::exp(draws.uniform(-4, 0));
  const sim::Random wander(draws.below(1U << 30U));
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
  const sim::Random swells(draws.below(1U << 30U));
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

/// Some of a wave, at another speed and either way up.
std::vector<double> real_clip(const Wave& wave, sim::Draws& draws) {
  const double speed = std::exp(draws.uniform(-0.25, 0.25));
  const double sign = draws.chance(0.1) ? -1 : 1;
  const auto length = static_cast<double>(wave.raw.size());
  std::vector<double> clip;
  double position = draws.uniform(0, std::max(0.0, length - speed * kClipSamples));
  for (; clip.size() < kClipSamples && position < length; position += speed)
    clip.push_back(sign * signal::interpolate(wave.raw, position));
  return clip;
}

struct Examples {
  Rows pulses;
  Rows noises;
};

Examples examples_of(const WavePicker& picker, const nn::Model& model, sim::Draws draws) {
  Examples examples;
  Encoder encoder(model);
  const auto keep = [&encoder](Rows& rows) {
    rows.emplace_back(encoder.summary().begin(), encoder.summary().end());
  };
  for (const double value : noise_clip(draws)) {
    if (encoder.push(value)) keep(examples.noises);
  }
  encoder.reset();
  signal::PulseCheck check(kRateHz, kWindowSamples / kRateHz);
  const auto clip = real_clip(picker.pick(draws), draws);
  for (std::size_t i = 0; i < clip.size(); ++i) {
    const auto window = encoder.push(clip[i]);
    if (!window) continue;
    const std::size_t start = i + 1 - guard::GainControl::kLookAhead - kWindowSamples;
    const double strength = check.judge(std::span(clip).subspan(start, kWindowSamples)).strength;
    if (strength >= kPulseStrength) keep(examples.pulses);
    if (strength < kJunkStrength && window->quality < kJunkQuality) keep(examples.noises);
  }
  return examples;
}

}  // namespace

std::vector<float> pulse_and_noise_pairs(const WavePicker& picker, const nn::Model& encoder,
                                         const TrainSettings& settings) {
  std::size_t samples = 0;
  for (const Wave* wave : picker.waves()) samples += wave->raw.size();
  std::vector<Examples> clips(
      std::min(kMostClips, 1 + kClipsOfMinute * samples / signal::samples_in(60, kRateHz)));
  eval::parallel_for(
      clips.size(),
      [&](std::size_t i) { clips[i] = examples_of(picker, encoder, {settings.seed, i + 1}); },
      settings.progress, "Gathering pulses and noise");
  Examples all;
  for (Examples& clip : clips) {
    std::ranges::move(clip.pulses, std::back_inserter(all.pulses));
    std::ranges::move(clip.noises, std::back_inserter(all.noises));
  }
  if (all.pulses.empty()) throw io::InputError("training found too little clear pulse");
  std::vector<float> rows;
  for (std::size_t i = 0; i < all.noises.size(); ++i) {
    for (const auto* row : {&all.pulses[i % all.pulses.size()], &all.noises[i]})
      rows.insert(rows.end(), row->begin(), row->end());
  }
  return rows;
}

}  // namespace samepulse::lab
