#include "train/guard_machines.hpp"

#include <cmath>
#include <numbers>

#include "core/guard/encoder.hpp"
#include "core/guard/heart_gate.hpp"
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
/// Long enough for the running means to settle.
constexpr double kClipS = 36;
constexpr auto kClipSamples = static_cast<std::size_t>(kClipS * kRateHz);
constexpr std::size_t kMostClips = 14'000;

/// The share of the hearts that are simulated, and of those, the textbook's.
constexpr double kSimulatedShare = 0.3;
constexpr double kTextbookShare = 0.17;
/// Of the simulated ones. Steadiness alone must not be learned as a machine's sign.
constexpr double kPacedShare = 0.65;
/// Most hearts and machines are easy, so this share of each is the hardest of several.
constexpr double kHardShare = 0.75;
constexpr std::size_t kTries = 4;
/// Of the real hearts. A narrow filter must not be learned as a machine's sign either.
constexpr double kNarrowShare = 0.3;
constexpr double kVentilatedShare = 0.35;
/// Of both kinds, those that follow some other real signal.
constexpr double kDisturbedShare = 0.2;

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
  if (draws.chance(kNarrowShare)) {
    signal::BandPass filter(sim::narrow_band(draws), 1, kRateHz);
    filter.reset(clip.front());
    for (double& value : clip) value = filter.step(value);
  }
  return clip;
}

/// One real beat over and over, as under anaesthesia: only a ventilator's breaths move it.
Clip ventilated_clip(Clip real, sim::Draws& draws) {
  constexpr double kTurn = 2 * std::numbers::pi;
  const std::vector<float> piece(real.end() - signal::Liveness::kPiece, real.end());
  std::array<float, signal::Liveness::Scratch::extent> scratch{};
  const auto beat = signal::OscillationFinder(kRateHz).find(piece, scratch);
  if (!beat) return real;
  const double hz = draws.log_uniform(0.8, 2.5);
  const double breath_hz = hz / draws.uniform(3, 8);
  const double timing_radians = draws.log_uniform(0.01, 0.2);
  const double swell = draws.log_uniform(0.005, 0.1);
  const double swell_turns = draws.uniform();
  const double sway = draws.log_uniform(0.003, 0.1);
  const double reshaping = draws.log_uniform(0.003, 0.05);
  const std::complex<double> change(reshaping * draws.normal(), reshaping * draws.normal());
  const double noise = draws.log_uniform(5e-4, 0.02);
  for (double time_s = 0; double& value : real) {
    time_s += 1 / kRateHz;
    const double breath = std::sin(kTurn * (breath_hz * time_s + swell_turns));
    const double phase =
        kTurn * hz * time_s + timing_radians * std::sin(kTurn * breath_hz * time_s);
    value = sway * breath + noise * draws.normal();
    for (double number = 1; const std::complex<double> sum : beat->sum) {
      const auto gain = 1.0 + breath * (swell + (number - 1) * change);
      if (number * hz < kRateHz / 2)
        value += (gain * sum * std::polar(1.0, number * phase)).real() / beat->sum[0].real();
      ++number;
    }
  }
  return real;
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

/// Keeps what `guard::HeartGate` would be told of each window that isn't junk, and starts at
/// `first` or later.
void gather_signs(signal::Values clip, double side_up, std::size_t first, const nn::Model& model,
                  Sides::Rows& rows) {
  constexpr std::size_t kPiece = signal::Liveness::kPiece;
  Encoder encoder(model);
  signal::PulseCheck check(kRateHz, kPiece / kRateHz);
  signal::RecentWave recent(kPiece);
  guard::LifeHistory history;
  for (std::size_t i = 0; i < clip.size(); ++i) {
    recent.push(side_up * clip[i]);
    const auto window = encoder.push(side_up * clip[i]);
    if (!window || window->quality < kJunkQuality) continue;
    const auto signs = check.life_signs(recent.at_most(kPiece));
    if (!signs) continue;
    const auto features = history.add(*signs);
    if (first == 0 || i >= first + kPiece) rows.emplace_back(features.begin(), features.end());
  }
}

/// Puts the start of another clip in the place of its own, and returns that part's length. A band
/// may be worn before it lies under a lamp, and that change must speak for neither kind.
std::size_t start_with(Clip other, Clip& clip, sim::Draws& draws) {
  signal::standardise(other);
  signal::standardise(clip);
  const std::size_t length = 1 + draws.below(std::min(other.size(), clip.size()) / 2);
  std::ranges::copy(std::span(other).first(length), clip.begin());
  return length;
}

}  // namespace

std::vector<float> heart_and_machine_pairs(const WavePicker& picker, const nn::Model& encoder,
                                           const TrainSettings& settings) {
  const auto add_clips = [&](sim::Draws& draws, Sides& sides) {
    signal::PulseCheck check(kRateHz, kClipS);
    const auto real = [&] { return real_clip(picker.pick(draws), draws); };
    const auto steadiness = [&](const Clip& clip) { return check.judge(clip, 0).periodicity; };
    const auto any_heart = [&] {
      if (draws.chance(kSimulatedShare))
        return draws.chance(kTextbookShare) ? textbook_clip(draws) : simulated_clip(draws);
      const Clip steady = hardest(draws, real, steadiness);
      return draws.chance(kVentilatedShare) ? ventilated_clip(steady, draws) : steady;
    };
    const auto disturb = [&](Clip& clip) {
      return draws.chance(kDisturbedShare) ? start_with(real(), clip, draws) : 0;
    };
    Clip heart = any_heart();
    const std::size_t hearts_first = disturb(heart);
    gather_signs(heart, 1, hearts_first, encoder, sides.first);

    const auto machine = [&] {
      const std::uint64_t seed = any_seed(draws);
      const sim::RandomMachine lamp(seed);
      return resampled(lamp.seen_at(lamp.rate_hz, kClipS, seed), false);
    };
    Clip lively = hardest(draws, machine, [&](const Clip& clip) { return check.liveness(clip); });
    const std::size_t first = disturb(lively);
    for (const double side_up : {1, -1})
      gather_signs(lively, side_up, first, encoder, sides.second);
  };
  return rehearse_pairs(picker, kMostClips, settings, "Gathering hearts and machines", add_clips);
}

}  // namespace samepulse::lab
