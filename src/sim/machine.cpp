#include "sim/machine.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace samepulse::sim {

double sine(double turns) {
  return std::sin(2 * std::numbers::pi * turns) / 2;
}

double rectified(double turns) {
  return std::abs(2 * sine(turns));
}

double filament(double turns) {
  return std::pow(rectified(turns), 2);
}

double sawtooth(double turns) {
  return 2 * turns - std::floor(2 * turns);
}

Waveform pwm(double duty) {
  return [=](double turns) { return sawtooth(turns) < duty ? 1.0 : 0.0; };
}

Waveform triangle(double rise) {
  return [=](double turns) {
    return std::min(sawtooth(turns) / rise, (1 - sawtooth(turns)) / (1 - rise));
  };
}

Waveform ripple(double decay) {
  return [=](double turns) {
    const double charge = std::exp(-decay * sawtooth(turns + 0.25));
    return std::max(rectified(turns), charge) / std::min(1.0, decay);
  };
}

Waveform hum(std::vector<Harmonic> harmonics) {
  return [harmonics = std::move(harmonics)](double turns) {
    double value = sine(turns);
    for (const Harmonic& harmonic : harmonics)
      value += harmonic.size * sine(harmonic.number * turns + harmonic.turns);
    return value;
  };
}

io::Recording Machine::seen_at(double rate_hz, double seconds, std::uint64_t seed) const {
  double top = -HUGE_VAL;
  for (int i = 0; i < 100; ++i) top = std::max(top, waveform(i / 100.0));
  const double ceiling = clipped > 0 ? 2000 + 100 * (top - clipped) : HUGE_VAL;
  const double memory = std::exp(-1 / (colour_s * rate_hz));
  signal::BandPass filter(band.value_or(signal::Band{1, 2}), 1, rate_hz);
  Draws draws(seed, 0);
  // Every sensor sees the same mains.
  Draws mains(1, 1);
  double off_hz = 0;
  double wandered = 0;
  double coloured = 0;
  io::Recording recording{{"simulated machine", rate_hz, {"ppg"}, Polarity::automatic, {}}, {}};
  for (int i = 0; i < seconds * rate_hz; ++i) {
    const double t = i / rate_hz;
    off_hz += wander_hz * std::sqrt(0.2 / rate_hz) * mains.normal() - off_hz / (10 * rate_hz);
    wandered += off_hz / rate_hz;
    coloured = memory * coloured + std::sqrt(1 - memory * memory) * draws.normal();
    const double turns =
        hz * (t + 1 + jitter_s * draws.normal()) + drift_hz * 20 * sine(t / 63) + wandered;
    const double lamps = 1 + waveform(turns) + second_lamp * waveform((hz + 0.2) * t);
    const double shade = 1 + 2 * shadow * sine(shadow_hz * t + sine(t / 11));
    const double light = 100 * (1 + lamps * shade) * (1 + 2 * fading * sine(t / 23));
    const double seen = 1800 + light + noise * draws.normal() + coloured_noise * coloured;
    const double counts = step * std::round(std::min(seen, ceiling) / step);
    recording.frames.push_back({t, {band ? filter.step(counts - 2000) : counts}});
  }
  return recording;
}

signal::Band narrow_band(Draws& draws) {
  return {draws.uniform(0.3, 1), draws.uniform(2.5, 10)};
}

RandomMachine::RandomMachine(std::uint64_t seed) : kind(seed % kKinds) {
  Draws draws(seed, 2);
  const auto sometimes = [&](double probability, double low, double high) {
    const double value = draws.log_uniform(low, high);
    return draws.chance(probability) ? value : 0;
  };
  const double share = draws.uniform();
  const double turns = draws.uniform();
  const Waveform smoothed = ripple(draws.log_uniform(0.1, 3));
  waveform = std::array<Waveform, kKinds>{
      rectified,
      filament,
      hum({{2, 0.1 + 0.4 * share, turns}}),
      hum({{2, 0.1 * draws.uniform(), draws.uniform()},
           {3, 0.35 * share, turns},
           {5, 0.1 * share, draws.uniform()}}),
      pwm(0.1 + 0.8 * share),
      triangle(0.1 + 0.4 * share),
      sawtooth,
      smoothed,
      [=](double at) { return (smoothed(at) + share * filament(at + turns)) / (1 + share); },
      [](double at) { return std::max(0.0, 2 * sine(at)); }}[kind];

  const double cycles = kind == kHum || kind == kOddHum || kind == kHalfWave ? 1 : 2;
  hz = draws.chance(0.5) ? 50 : 60;
  const double alias_hz = draws.log_uniform(0.7, 3) * (draws.chance(0.5) ? 1 : -1);
  rate_hz = (cycles * hz + alias_hz) / (1 + std::floor(draws.uniform(0, 2 * cycles)));
  wander_hz = sometimes(0.7, 0.001, 0.02);
  if (draws.chance(0.2)) {
    // A slow oscillator, which needs no alias.
    hz = std::abs(alias_hz) / cycles;
    rate_hz = draws.log_uniform(25, 500);
  }
  noise = sometimes(0.9, 0.5, 25);
  coloured_noise = sometimes(0.25, 1, 15);
  colour_s = draws.log_uniform(0.05, 3);
  shadow = sometimes(0.3, 0.02, 0.2);
  shadow_hz = draws.log_uniform(0.08, 0.4);
  fading = sometimes(0.2, 0.02, 0.2);
  second_lamp = sometimes(0.05, 0.05, 0.3);
  clipped = sometimes(0.1, 0.05, 0.4);
  step = std::max(1.0, sometimes(0.15, 2, 20));
  if (draws.chance(0.1)) band = signal::Band{draws.log_uniform(0.1, 0.6), draws.log_uniform(5, 11)};
  if (draws.chance(0.25)) {
    band = narrow_band(draws);
    second_lamp = sometimes(0.2, 0.05, 0.4);
  }
}

}  // namespace samepulse::sim
