#pragma once

#include <array>

#include "core/match/scorer.hpp"
#include "core/match/timing_features.hpp"

namespace samepulse::match {

/// A camera with TN-rPPG gives its pulse up to each even second.
inline constexpr std::array kTimingCheckpointsS{6.0,  7.0,  8.5,  10.0, 12.0,     14.0,
                                                16.0, 18.0, 22.0, 26.0, kAttemptS};

/// From 1 at the shortest checkpoint to 0 for a whole attempt.
inline double earliness(const Comparison& comparison) {
  return (kAttemptS - comparison.seconds) / (kAttemptS - kTimingCheckpointsS.front());
}

/// A model's tensor with what a whole attempt adds to the score. Strangers and replays that score
/// high are mostly brief. The thresholds were set with it, so a model without one gets none.
inline constexpr auto kLengthCredit = "length_credit";

/// Below the lowest threshold that calibration sets.
inline constexpr double kOutOfStepScore = -2;
/// A heart that strays less than this, such as a ventilated patient's, repeats itself, and so
/// matches its own replays.
inline constexpr double kAmpleVariabilityS = 0.016;

/// The score that the thresholds apply to. The model must outlive it.
class TimingScorer {
 public:
  explicit TimingScorer(const nn::Model& model);

  /// Of one pulse at one time.
  double log_odds(std::span<const float> features) { return network_.log_odds(features); }

  /// The log odds and the credit, less what an early checkpoint, a steady heart or a faint pulse
  /// takes away. Nothing when the signals must not be accepted, however well they agree.
  std::optional<double> score(const Comparison& comparison) {
    return score(comparison, log_odds(comparison.features));
  }
  [[nodiscard]] std::optional<double> score(const Comparison& comparison, double log_odds) const;

  [[nodiscard]] double credit(const Comparison& comparison) const;

  void wipe() { network_.wipe(); }

 private:
  Scorer network_;
  double length_credit_;
};

}  // namespace samepulse::match
