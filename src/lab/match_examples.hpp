#pragma once

#include <array>
#include <optional>
#include <vector>

#include "lab/match_pairs.hpp"
#include "lab/trainer.hpp"
#include "match/timing_features.hpp"

namespace samepulse::lab {

struct LookExample {
  double time_s = 0;
  /// Without its features, which are copied below.
  match::Comparison comparison;
  std::array<float, match::TimingFeatures::kCount> features{};
};

/// What the default match would see of one attempt.
struct AttemptExample {
  PairKind kind = PairKind::owner;
  /// The token's and the wearable's recordings in the data set; none for a made-up pair.
  std::optional<std::pair<std::size_t, std::size_t>> recordings;
  /// Real attempts that weren't disturbed have every look, and serve to set thresholds.
  bool as_recorded = false;
  std::vector<LookExample> looks;
};

/// Attempts from `bank`, and from the data set's own pairs, in proportion to `count`.
std::vector<AttemptExample> match_examples(const eval::MatchSet& set, const PulseBank& bank,
                                           std::size_t count, const TrainSettings& settings);

/// Cuts up the recordings, and adds simulated people with irregular and regular hearts.
PulseBank build_pulse_bank(const std::vector<const eval::Track*>& tracks,
                           const TrainSettings& settings);

}  // namespace samepulse::lab
