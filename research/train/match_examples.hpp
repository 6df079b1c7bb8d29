#pragma once

#include <optional>
#include <vector>

#include "core/match/step_features.hpp"
#include "train/match_pairs.hpp"
#include "train/trainer.hpp"

namespace samepulse::lab {

struct CheckpointExample {
  /// Without its features, which are copied below.
  match::Comparison comparison;
  std::vector<float> features{};
  /// If the checkpoint might pass, its features go on with the shapes', and it has these too.
  std::optional<match::StepFeatures> step{};

  [[nodiscard]] std::span<const float> timing_features() const {
    return std::span(features).first(match::TimingFeatures::kCount);
  }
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

/// What attempts are made for.
enum class Lesson {
  /// Made-up pairs of every kind, and the data set's own, for the score.
  made_up,
  real,
  /// Whole made-up replays, for the thresholds.
  replays,
  /// Owners against relays, and hearts against machines.
  step,
  heart,
};

/// The lesson's share of `count` attempts. `rough` is a model that tells which checkpoints might
/// pass, and which attempts are hopeless. It may be null.
std::vector<AttemptExample> match_examples(Lesson lesson, std::size_t count,
                                           const eval::MatchSet& set, const PulsePool& pool,
                                           const nn::Model* rough, const TrainSettings& settings);

/// Cuts up the recordings, and adds simulated people with irregular and regular hearts.
PulsePool build_pulse_pool(const std::vector<const eval::Track*>& tracks,
                           const TrainSettings& settings);

}  // namespace samepulse::lab
