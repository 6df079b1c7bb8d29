#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/match/timing_features.hpp"
#include "train/match_pairs.hpp"
#include "train/trainer.hpp"

namespace samepulse::lab {

struct CheckpointExample {
  /// Without its features, which are copied below.
  match::Comparison comparison;
  std::array<float, match::TimingFeatures::kCount> features{};
};

/// What the default match would see of one attempt.
struct AttemptExample {
  PairKind kind = PairKind::owner;
  /// The token's and the wearable's recordings in the data set; none for a made-up pair.
  std::optional<std::pair<std::size_t, std::size_t>> recordings;
  /// It has every checkpoint, and so serves to set thresholds. The others have a random few.
  bool whole = false;
  std::vector<CheckpointExample> checkpoints;
};

/// `count` attempts, from `pool` and from the data set's own pairs.
std::vector<AttemptExample> match_examples(const eval::MatchSet& set, const PulsePool& pool,
                                           std::size_t count, const TrainSettings& settings);

/// Cuts up the recordings, and adds simulated people with irregular and regular hearts.
PulsePool build_pulse_pool(const std::vector<const eval::Track*>& tracks,
                           const TrainSettings& settings);

}  // namespace samepulse::lab
