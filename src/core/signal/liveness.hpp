#pragma once

#include "core/signal/power_spectrum.hpp"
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
  static constexpr std::size_t kScratch = 2 * kPiece;

  /// `rate_hz` is from 30 to 60.
  explicit Liveness(double rate_hz) : rate_hz_(rate_hz), spectrum_(kPiece) {}

  /// From 0 to twice `kAlive`. `raw` is 4 s or more, unfiltered, with no holes, and about 1 in
  /// size.
  [[nodiscard]] double score(Samples raw, std::span<float, kScratch> scratch) const;

 private:
  [[nodiscard]] float score_piece(std::span<float> wave, std::span<float> scratch) const;
  [[nodiscard]] std::span<float> take_spectrum(Samples wave, std::span<float> scratch) const;

  double rate_hz_;
  PowerSpectrum spectrum_;
};

}  // namespace samepulse::signal
