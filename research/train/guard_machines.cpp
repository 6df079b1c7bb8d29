#include "train/guard_machines.hpp"

#include <cmath>

#include "core/guard/encoder.hpp"
#include "core/signal/pulse_check.hpp"
#include "core/signal/recent_wave.hpp"
#include "sim/machine.hpp"
#include "sim/simulator.hpp"
#include "train/guard_rehearsal.hpp"

namespace samepulse::lab {
namespace {

using guard::Encoder;
using Clip = std::vector<double>;

constexpr double kRateHz = Encoder::kRateHz;
/// Many short clips teach more than a few long ones, whose windows are much alike.
constexpr double kClipS = 20;
constexpr auto kClipSamples = static_cast<std::size_t>(kClipS * kRateHz);
constexpr std::size_t kMostClips = 16'000;

/// Shares of the hearts. The rest are real.
constexpr double kTextbookShare = 0.05;
constexpr double kSimulatedShare = 0.25;
/// Of the simulated ones. Steadiness alone must not be learned as a machine's sign.
constexpr double kPacedShare = 0.65;
/// Most hearts and machines are easy, so this share of each is the hardest of several.
constexpr double kHardShare = 0.75;
constexpr std::size_t kTries = 8;

Clip resampled(const io::Recording& recording, bool inverted) {
  eval::Track track(recording.info);
  for (const Frame& frame : recording.frames) track.append(frame);
  Clip clip;
  track.for_each_stretch({0, inverted}, kRateHz, [&](double, signal::Values values) {
    clip.assign(values.begin(), values.end());
  });
  return clip;
}

Clip hardest(sim::Draws& draws, auto make, auto hardness) {
  Clip best;
  double highest = -1;
  for (std::size_t left = draws.chance(kHardShare) ? kTries : 1; left-- > 0;) {
    Clip clip = make();
    const double found = hardness(clip);
    if (found > highest) best = std::move(clip);
    highest = std::max(highest, found);
  }
  return best;
}

/// A monitor's filters turn each harmonic by an angle of their own, and may leave a beat of any
/// shape. How it varies still shows its life.
void through_any_filter(Clip& clip, sim::Draws& draws) {
  for (std::size_t left = draws.below(3); left-- > 0;) {
    if (draws.chance(0.5)) std::ranges::reverse(clip);
    const double pole = draws.uniform(0.3, 0.95);
    for (double state = (1 + pole) * clip.front(); double& value : clip) {
      const double passed = state - pole * value;
      state = value + pole * passed;
      value = passed;
    }
  }
}

Clip real_clip(const Wave& wave, sim::Draws& draws) {
  std::optional<Disguise> disguise;
  if (draws.chance(0.7))
    disguise = draws.chance(0.5) ? Disguise::far(draws) : Disguise::near(draws);
  Clip clip = excerpt(wave, disguise, kClipSamples, draws);
  through_any_filter(clip, draws);
  const double noise = std::exp(draws.uniform(-7, -2));
  for (double& value : clip) value += noise * draws.normal();
  return clip;
}

Clip simulated_clip(sim::Draws& draws) {
  sim::Person person(any_seed(draws));
  if (draws.chance(kPacedShare)) {
    person.rhythm = {.rate_bpm = draws.uniform(45, 190)};
  } else {
    person.rhythm.rate_bpm = 33 * std::pow(6, draws.uniform());
    person.rhythm.irregular = draws.chance(0.25);
  }
  const auto sensors = sim::presets();
  const sim::SensorSpec& sensor = sensors[draws.below(sensors.size())];
  return resampled(sim::record(person, sensor, kClipS), sensor.polarity == Polarity::down);
}

/// The textbook's pulse, which test rigs play: a systolic and a diastolic Gaussian.
Clip textbook_clip(sim::Draws& draws) {
  const double step = draws.uniform(45, 160) / 60 / kRateHz;
  const double width = draws.uniform(0.08, 0.19);
  const double later_width = width * draws.uniform(1, 1.6);
  const double later_turns = draws.uniform(0.22, 0.42);
  const double later_height = draws.uniform(0.25, 0.6);
  const double noise = std::exp(draws.uniform(-7, -3));
  const auto hump = [](double turns, double wide) {
    return std::exp(-std::pow(std::remainder(turns, 1) / wide, 2));
  };
  Clip clip;
  while (clip.size() < kClipSamples) {
    const double turns = step * static_cast<double>(clip.size());
    clip.push_back(hump(turns, width) + later_height * hump(turns - later_turns, later_width) +
                   noise * draws.normal());
  }
  return clip;
}

/// Keeps what `guard::HeartGate` would be told of each window that isn't junk.
void gather_signs(signal::Values clip, double side_up, const nn::Model& model, Sides::Rows& rows) {
  Encoder encoder(model);
  signal::PulseCheck check(kRateHz, signal::Liveness::kPiece / kRateHz);
  signal::RecentWave recent(signal::Liveness::kPiece);
  for (const double value : clip) {
    recent.push(side_up * value);
    const auto window = encoder.push(side_up * value);
    if (!window || window->quality < kJunkQuality) continue;
    if (const auto signs = check.life_signs(recent.at_most(signal::Liveness::kPiece)))
      rows.emplace_back(signs->begin(), signs->end());
  }
}

}  // namespace

std::vector<float> heart_and_machine_pairs(const WavePicker& picker, const nn::Model& encoder,
                                           const TrainSettings& settings) {
  const auto add_clips = [&](sim::Draws& draws, Sides& sides) {
    signal::PulseCheck check(kRateHz, kClipS);
    const auto real = [&] { return real_clip(picker.pick(draws), draws); };
    const auto steadiness = [&](const Clip& clip) { return check.judge(clip, 0).periodicity; };
    const double kind = draws.uniform();
    const Clip heart = kind < kTextbookShare                     ? textbook_clip(draws)
                       : kind < kTextbookShare + kSimulatedShare ? simulated_clip(draws)
                                                                 : hardest(draws, real, steadiness);
    gather_signs(heart, 1, encoder, sides.first);

    const auto machine = [&] {
      const std::uint64_t seed = any_seed(draws);
      const sim::RandomMachine lamp(seed);
      return resampled(lamp.seen_at(lamp.rate_hz, kClipS, seed), false);
    };
    const Clip lively =
        hardest(draws, machine, [&](const Clip& clip) { return check.liveness(clip); });
    for (const double side_up : {1, -1}) gather_signs(lively, side_up, encoder, sides.second);
  };
  return rehearse_pairs(picker, kMostClips, settings, "Gathering hearts and machines", add_clips);
}

}  // namespace samepulse::lab
