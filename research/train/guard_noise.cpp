#include "train/guard_noise.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/guard/encoder.hpp"
#include "core/guard/heart_gate.hpp"
#include "core/signal/pulse_check.hpp"
#include "io/input_error.hpp"
#include "sim/machine.hpp"
#include "sim/simulator.hpp"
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
constexpr float kJunkQuality = 0.15F;
constexpr double kFarDisguiseShare = 0.25;
constexpr double kPacedShare = 0.15;
constexpr double kTextbookShare = 0.05;
/// Many short clips teach more than a few long ones, whose windows are much alike.
constexpr std::size_t kMostMachines = 12'000;
constexpr std::size_t kMachineSamples = 640;
constexpr double kLivelyShare = 0.75;
constexpr std::size_t kMachineTries = 8;

std::uint64_t any_seed(sim::Draws& draws) {
  return draws.below(1U << 30U);
}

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

std::vector<double> resampled(const io::Recording& recording, bool inverted) {
  eval::Track track(recording.info);
  for (const Frame& frame : recording.frames) track.append(frame);
  std::vector<double> clip;
  track.for_each_stretch({0, inverted}, kRateHz, [&](double, signal::Values values) {
    clip.assign(values.begin(), values.end());
  });
  return clip;
}

/// A heart that never varies, so that steadiness alone isn't learned as a machine's sign.
std::vector<double> paced_clip(sim::Draws& draws) {
  sim::Person person(any_seed(draws));
  person.rhythm = {.rate_bpm = draws.uniform(45, 190)};
  const auto sensors = sim::presets();
  const sim::SensorSpec& sensor = sensors[draws.below(sensors.size())];
  return resampled(sim::record(person, sensor, kClipSamples / kRateHz),
                   sensor.polarity == Polarity::down);
}

/// The textbook's pulse, which test rigs play: a systolic and a diastolic Gaussian.
std::vector<double> textbook_clip(sim::Draws& draws) {
  const double step = draws.uniform(45, 160) / 60 / kRateHz;
  const double width = draws.uniform(0.08, 0.19);
  const double later_width = width * draws.uniform(1, 1.6);
  const double later_turns = draws.uniform(0.22, 0.42);
  const double later_height = draws.uniform(0.25, 0.6);
  const double noise = std::exp(draws.uniform(-7, -3));
  const auto hump = [](double turns, double wide) {
    return std::exp(-std::pow(std::remainder(turns, 1) / wide, 2));
  };
  std::vector<double> clip;
  while (clip.size() < kClipSamples) {
    const double turns = step * static_cast<double>(clip.size());
    clip.push_back(hump(turns, width) + later_height * hump(turns - later_turns, later_width) +
                   noise * draws.normal());
  }
  return clip;
}

/// Liveness refuses most machines by itself, so this is the liveliest of several.
std::vector<double> machine_clip(sim::Draws& draws) {
  signal::PulseCheck check(kRateHz, kClipSamples / kRateHz);
  std::vector<double> best;
  double highest = -1;
  for (std::size_t left = draws.chance(kLivelyShare) ? kMachineTries : 1; left-- > 0;) {
    const std::uint64_t seed = any_seed(draws);
    const sim::RandomMachine machine(seed);
    std::vector<double> clip =
        resampled(machine.seen_at(machine.rate_hz, kMachineSamples / kRateHz, seed), false);
    const double liveness = check.liveness(clip);
    if (liveness > highest) best = std::move(clip);
    highest = std::max(highest, liveness);
  }
  return best;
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

/// Keeps what `guard::HeartGate` would be told of each window that isn't junk.
void gather_signs(signal::Values clip, double side_up, const nn::Model& model, Rows& rows) {
  Encoder encoder(model);
  signal::PulseCheck check(kRateHz, signal::Liveness::kPiece / kRateHz);
  signal::History<float> recent(signal::Liveness::kPiece);
  for (const double value : clip) {
    recent.push(static_cast<float>(side_up * (value - clip.front())));
    const auto window = encoder.push(side_up * value);
    if (!window || window->quality < kJunkQuality) continue;
    if (const auto signs = check.life_signs(recent.at_most(signal::Liveness::kPiece))) {
      guard::HeartGate::describe(
          encoder.summary(), *signs,
          rows.emplace_back(guard::HeartGate::row_size(encoder.summary().size())));
    }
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

std::vector<float> pulse_and_machine_pairs(const WavePicker& picker, const nn::Model& encoder,
                                           const TrainSettings& settings) {
  const auto add_clips = [&](sim::Draws& draws, Sides& sides) {
    const double kind = draws.uniform();
    const auto pulse = kind < kTextbookShare                 ? textbook_clip(draws)
                       : kind < kTextbookShare + kPacedShare ? paced_clip(draws)
                                                             : real_clip(picker.pick(draws), draws);
    gather_signs(pulse, 1, encoder, sides.first);
    const auto machine = machine_clip(draws);
    for (const double side_up : {1, -1}) gather_signs(machine, side_up, encoder, sides.second);
  };
  return rehearse_pairs(picker, kMostMachines, settings, "Gathering pulses and machines",
                        add_clips);
}

}  // namespace samepulse::lab
