#pragma once

#include "core/signal/oscillation.hpp"

namespace samepulse::signal {

/// What a scorer of hearts is told of an oscillation: its variances, noise and harmonics.
using LifeSigns = std::array<float, 36>;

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
  static constexpr std::size_t kPiece = OscillationFinder::kPiece;
  using Scratch = OscillationFinder::Scratch;

  explicit Liveness(double rate_hz) : finder_(rate_hz) {}

  /// From 0 to twice `kAlive`. `raw` is as for `OscillationFinder`, but of any length from 4 s.
  [[nodiscard]] double score(Samples raw, Scratch scratch) const;
  /// Of its last piece.
  [[nodiscard]] std::optional<LifeSigns> signs(Samples raw, Scratch scratch) const;

 private:
  OscillationFinder finder_;
};

}  // namespace samepulse::signal
