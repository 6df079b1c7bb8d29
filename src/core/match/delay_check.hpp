#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/match/matcher.hpp"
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

/// Tells two pulses that are in step from two of which the wearable's is whole beats late. Those
/// line up too, but each beat then meets one that came a little earlier or later than its own.
///
/// It is a generalised likelihood ratio test of the delay. At each alignment, each side is taken
/// for a filtered copy of the other, plus autoregressive noise whose level changes with time.
class DelayCheck {
 public:
  DelayCheck();

  /// The slopes are of one length, from 5 s to `kAttemptS` at `kTimingRateHz`, and line up with the
  /// wearable `lag_s` later.
  Lead lead_in_step(signal::Values token, signal::Values wearable, double lag_s, double beat_hz);

  void wipe();

 private:
  /// The power that a prediction leaves, for each moment from `first` up to `end`.
  struct Misfit {
    std::array<double, static_cast<std::size_t>(kAttemptS* kMomentRateHz)> power{};
    std::size_t first = 0;
    std::size_t end = 0;
  };

  /// Predicts `target` from `source`, which is `lag` samples later, with taps `spacing` apart.
  void predict(signal::Values target, signal::Values source, std::ptrdiff_t lag,
               std::size_t spacing, Misfit& misfit);
  [[nodiscard]] static double log_ratio(const Misfit& rival, const Misfit& in_step);

  std::vector<double> errors_;
  std::vector<double> whitened_;
  /// Of the token, and of the wearable.
  std::array<Misfit, 2> in_step_;
  Misfit rival_;
};

}  // namespace samepulse::match
