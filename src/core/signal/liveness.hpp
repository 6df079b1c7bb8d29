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
/// weighed against the noise. The cycles of a heart vary in both timing and shape, where mains
/// wanders in timing alone and a shadow changes only their size. And a beat, even a paced one,
/// differs from the few shapes that machines give.
class Liveness {
 public:
  /// A score under this is a machine's, or that of white noise.
  static constexpr double kAlive = 1;
  /// Heavy noise leaves a heart this much, and a machine too.
  static constexpr double kDoubtful = 0.3;
  /// It weighs this many samples at a time.
  static constexpr std::size_t kPiece = 256;

  /// `rate_hz` is from 30 to 60.
  explicit Liveness(double rate_hz);

  /// From 0 to twice `kAlive`. `raw` is 4 s or more, unfiltered, with no holes.
  double score(Values raw);

  void wipe();

 private:
  double score_piece(Values raw);
  void take_spectrum();
  [[nodiscard]] std::size_t highest_peak(std::size_t first, std::size_t end) const;

  double rate_hz_;
  Fft fft_;
  std::vector<double> wave_;
  std::vector<double> tapered_;
  std::vector<double> spectrum_;
  std::vector<double> phases_;
};

}  // namespace samepulse::signal
