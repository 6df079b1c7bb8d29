#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/signal/butterworth.hpp"
#include "io/recording.hpp"
#include "sim/draws.hpp"

/// Lamps and hum, as a sensor that nobody wears sees them.
namespace samepulse::sim {

/// About 1 high, at a phase of the mains in turns.
using Waveform = std::function<double(double)>;

double sine(double turns);
double rectified(double turns);
double filament(double turns);
double sawtooth(double turns);
Waveform pwm(double duty);
/// It rises for this share of a cycle.
Waveform triangle(double rise);
/// An LED whose capacitor runs down by `decay` time constants between crests.
Waveform ripple(double decay);

struct Harmonic {
  int number;
  double size;
  double turns = 0;
};
Waveform hum(std::vector<Harmonic> harmonics);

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

  [[nodiscard]] io::Recording seen_at(double rate_hz, double seconds, std::uint64_t seed = 1) const;
};

/// A sensor's own filter, which leaves none of the noise that liveness weighs by.
signal::Band narrow_band(Draws& draws);

/// One of ten kinds of machine by `seed` in turn, at a rate that aliases it to a heart's, with
/// random faults.
struct RandomMachine : Machine {
  static constexpr std::size_t kKinds = 10;
  enum Kind : std::uint8_t { kHum = 2, kOddHum = 3, kTwoLamps = 8, kHalfWave = 9 };

  std::size_t kind;
  double rate_hz;

  explicit RandomMachine(std::uint64_t seed);

  /// By the sensor, or by another lamp.
  [[nodiscard]] bool is_reshaped() const {
    return band || clipped > 0 || second_lamp > 0 || kind == kTwoLamps;
  }
};

}  // namespace samepulse::sim
