#pragma once

#include <array>
#include <optional>
#include <vector>

#include "train/match_pairs.hpp"
#include "train/trainer.hpp"
#include "core/match/timing_features.hpp"

namespace samepulse::lab {

struct LookExample {
  /// Without its features, which are copied below.
  match::Comparison comparison;
  std::array<float, match::TimingFeatures::kCount> features{};
};

/// What the default match would see of one attempt.
struct AttemptExample {
  PairKind kind = PairKind::owner;
  /// The token's and the wearable's recordings in the data set; none for a made-up pair.
  std::optional<std::pair<std::size_t, std::size_t>> recordings;
  /// It has every look, and so serves to set thresholds. The others have a random few.
  bool whole = false;
  std::vector<LookExample> looks;
};

/// `count` attempts, from `bank` and from the data set's own pairs.
std::vector<AttemptExample> match_examples(const eval::MatchSet& set, const PulseBank& bank,
                                           std::size_t count, const TrainSettings& settings);

/// Cuts up the recordings, and adds simulated people with irregular and regular hearts.
PulseBank build_pulse_bank(const std::vector<const eval::Track*>& tracks,
                           const TrainSettings& settings);

}  // namespace samepulse::lab
