#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "support/signals.hpp"

/// Simulated lamps and hum, as a sensor that nobody wears sees them.
namespace samepulse::test {

/// About 1 high, at a phase of the mains in turns.
using Waveform = std::function<double(double)>;

inline double sine(double turns) {
  return std::sin(2 * std::numbers::pi * turns) / 2;
}
inline double rectified(double turns) {
  return std::abs(2 * sine(turns));
}
inline double filament(double turns) {
  return std::pow(rectified(turns), 2);
}
inline double sawtooth(double turns) {
  return 2 * turns - std::floor(2 * turns);
}
inline Waveform pwm(double duty) {
  return [=](double turns) { return sawtooth(turns) < duty ? 1.0 : 0.0; };
}
/// It rises for this share of a cycle.
inline Waveform triangle(double rise) {
  return [=](double turns) {
    return std::min(sawtooth(turns) / rise, (1 - sawtooth(turns)) / (1 - rise));
  };
}
/// An LED whose capacitor runs down by `decay` time constants between crests.
inline Waveform ripple(double decay) {
  return [=](double turns) {
    const double charge = std::exp(-decay * sawtooth(turns + 0.25));
    return std::max(rectified(turns), charge) / std::min(1.0, decay);
  };
}

struct Harmonic {
  int number;
  double size;
  double turns = 0;
};

inline Waveform hum(std::vector<Harmonic> harmonics) {
  return [=](double turns) {
    double value = sine(turns);
    for (const Harmonic& harmonic : harmonics)
      value += harmonic.size * sine(harmonic.number * turns + harmonic.turns);
    return value;
  };
}

struct Machine {
  Waveform waveform = rectified;
  double hz = 50.5;
  /// In counts, of which the waveform spans 100. The coloured noise forgets in `colour_s`.
  double noise = 2;
  double coloured_noise = 0;
  double colour_s = 1;
  /// Slow swings of the frequency, and of the brightness as a share.
  double drift_hz = 0;
  double fading = 0;
  double jitter_s = 0;
  /// The deviation of a random walk of the frequency, which forgets in 10 s.
  double wander_hz = 0;
  /// Shares of the brightness: a swaying shadow, and a lamp on another supply.
  double shadow = 0;
  double shadow_hz = 0.3;
  double second_lamp = 0;
  /// The sensor's faults: the share of the swing that it cuts off the top, and its step in counts.
  double clipped = 0;
  double step = 1;
  /// What its own filter lets through.
  std::optional<signal::Band> band{};

  [[nodiscard]] io::Recording seen_at(double rate_hz, double seconds,
                                      std::uint64_t seed = 1) const {
    double top = -HUGE_VAL;
    for (int i = 0; i < 100; ++i) top = std::max(top, waveform(i / 100.0));
    const double ceiling = clipped > 0 ? 2000 + 100 * (top - clipped) : HUGE_VAL;
    const double memory = std::exp(-1 / (colour_s * rate_hz));
    signal::BandPass filter(band.value_or(signal::Band{1, 2}), 1, rate_hz);
    sim::Draws draws(seed, 0);
    // Every sensor sees the same mains.
    sim::Draws mains(1, 1);
    double off_hz = 0;
    double wandered = 0;
    double coloured = 0;
    return sampled(rate_hz, seconds, [&](double t) {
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
      return band ? filter.step(counts - 2000) : counts;
    });
  }
};

/// One of ten kinds of machine by `seed` in turn, at a rate that aliases it to a heart's, with
/// random faults.
struct RandomMachine : Machine {
  static constexpr std::size_t kKinds = 10;
  enum Kind : std::uint8_t { kHum = 2, kOddHum = 3, kTwoLamps = 8, kHalfWave = 9 };

  std::size_t kind;
  double rate_hz;

  explicit RandomMachine(std::uint64_t seed) : kind(seed % kKinds) {
    sim::Draws draws(seed, 2);
    const auto spread = [&](double low, double high) {
      return low * std::pow(high / low, draws.uniform());
    };
    const auto sometimes = [&](double probability, double low, double high) {
      const double value = spread(low, high);
      return draws.chance(probability) ? value : 0;
    };
    const double share = draws.uniform();
    const double turns = draws.uniform();
    const Waveform smoothed = ripple(spread(0.1, 3));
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
    const double alias_hz = spread(0.7, 3) * (draws.chance(0.5) ? 1 : -1);
    rate_hz = (cycles * hz + alias_hz) / (1 + std::floor(draws.uniform(0, 2 * cycles)));
    wander_hz = sometimes(0.7, 0.001, 0.02);
    if (draws.chance(0.2)) {
      // A slow oscillator, which needs no alias.
      hz = std::abs(alias_hz) / cycles;
      rate_hz = spread(25, 500);
    }
    noise = sometimes(0.9, 0.5, 25);
    coloured_noise = sometimes(0.25, 1, 15);
    colour_s = spread(0.05, 3);
    shadow = sometimes(0.3, 0.02, 0.2);
    shadow_hz = spread(0.08, 0.4);
    fading = sometimes(0.2, 0.02, 0.2);
    second_lamp = sometimes(0.05, 0.05, 0.3);
    clipped = sometimes(0.1, 0.05, 0.4);
    step = std::max(1.0, sometimes(0.15, 2, 20));
    if (draws.chance(0.1)) band = signal::Band{spread(0.1, 0.6), spread(5, 11)};
  }

  /// By the sensor, or by another lamp.
  [[nodiscard]] bool is_reshaped() const {
    return band || clipped > 0 || second_lamp > 0 || kind == kTwoLamps;
  }
};

}  // namespace samepulse::test
