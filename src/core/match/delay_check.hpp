#pragma once

#include <algorithm>

#include "core/match/pulse_phase.hpp"

namespace samepulse::match {

/// A relay makes the wearable late, and a slow camera makes it early. So it may be later by only
/// this, and earlier by `kLargestLagS`.
inline constexpr double kLatestS = 0.25;

/// The evidence for being in step. It is about 0 where nothing tells the alignments apart.
struct Lead {
  /// Against the first late alignment, the likeliest of those after it, and one beat early.
  double over_next = 0;
  double over_later = 0;
  double over_early = 0;

  /// Negative for a late wearable.
  [[nodiscard]] double over_late() const { return std::min(over_next, over_later); }
};

/// The floats that `lead_in_step` works in.
inline constexpr std::size_t kDelayScratch = 2 * kMostSamples + 3 * kMostMoments;

/// Tells two pulses that are in step from two of which the wearable's is whole beats late. Those
/// line up too, but each beat then meets one that came a little earlier or later than its own.
///
/// It is a generalised likelihood ratio test of the delay. At each alignment, each side is taken
/// for a filtered copy of the other, plus autoregressive noise whose level changes with time.
///
/// The slopes are of one length, from 5 s to `kAttemptS` at `kTimingRateHz`, and about 1 in size.
/// They line up with the wearable `lag_s` later.
Lead lead_in_step(signal::Samples token, signal::Samples wearable, double lag_s, double beat_hz,
                  std::span<float, kDelayScratch> scratch);

}  // namespace samepulse::match
