#pragma once

#include <vector>

#include "core/signal/fft.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// Tells a heart from a machine: a lamp's flicker or mains hum that sampling has aliased to a
/// heart's rate, a tone, or several channels read as one. These repeat better than any pulse, so a
/// test of repetition passes them.
///
/// It follows the strongest oscillation from cycle to cycle, and looks for two signs of life, each
/// weighed against the noise. The cycles of a heart vary in size and timing, where a machine's only
/// drift. And a beat, even a paced one, rises in less time than it falls, where flicker and hum
/// look the same played backwards.
class Liveness {
 public:
  /// A score under this is a machine's, or that of white noise.
  static constexpr double kAlive = 1;
  /// It weighs this many samples at a time.
  static constexpr std::size_t kPiece = 256;

  /// `rate_hz` is from 30 to 60.
  explicit Liveness(double rate_hz);

  /// From 0 to twice `kAlive`. `raw` is 4 s or more, unfiltered, with no holes.
  double score(Values raw);

  void wipe();

 private:
  /// All but the fundamental's power are relative to it.
  struct Cycles {
    double power = 0;
    double variability = 0;
    double asymmetry = 0;
    /// The size of the harmonics that a wave of two straight sides lacks.
    double curvature = 0;
  };

  double score_piece(Values raw);
  void take_spectrum();
  [[nodiscard]] std::size_t highest_peak(std::size_t first, std::size_t end) const;
  Cycles follow_cycles(double period);

  double rate_hz_;
  Fft fft_;
  std::vector<double> wave_;
  std::vector<double> tapered_;
  std::vector<double> spectrum_;
  std::vector<double> sizes_;
  std::vector<double> phases_;
};

}  // namespace samepulse::signal
