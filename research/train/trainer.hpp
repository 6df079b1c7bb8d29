#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "eval/dataset.hpp"
#include "io/models/model_file.hpp"

namespace samepulse::lab {

/// How far training moves an owner's wearable.
/// A manifest's offsets align its pairs better than life does: the pulse reaches a face, a wrist
/// and a finger at different times, and each device adds its own delay.
inline constexpr double kTrainingLagS = 0.25;

struct TrainSettings {
  std::uint64_t seed = 1;
  /// Epochs of a network, or rounds of boosting, in place of the recipe's.
  std::optional<std::size_t> epochs;
  eval::Progress progress;
  /// Attempts for the default match to learn from, in place of a number that suits the data.
  std::optional<std::size_t> attempts{};
};

struct Trained {
  /// The model file, and its format's extension.
  std::string content;
  std::string extension;
  /// Paragraphs of its card, in Markdown.
  std::string recipe;
  std::string threshold;
  std::string figures;
};

/// For each person of a data set, whether training may use them.
using People = std::vector<bool>;

/// Trains one model. The work that folds share is done once, when the trainer is made.
using Trainer = std::function<Trained(const People& allowed)>;

/// The data set must outlive the trainer.
Trainer guard_default_trainer(const eval::GuardSet& set, const TrainSettings& settings);
Trainer guard_paper_trainer(const eval::GuardSet& set, const TrainSettings& settings);
Trainer match_paper_trainer(const eval::MatchSet& set, const TrainSettings& settings);

/// `pulses` holds single recordings to make up more pairs from, and may be empty.
Trainer match_default_trainer(const eval::MatchSet& set, const eval::GuardSet& pulses,
                              const TrainSettings& settings);

/// What a model keeps under `eval::kFingerprints`.
template <typename Recording>
models::Array fingerprints(const eval::Dataset<Recording>& set, const People& allowed) {
  std::vector<float> values;
  for (const Recording& recording : set.recordings) {
    if (allowed[recording.person]) values.push_back(eval::fingerprint(worn(recording)));
  }
  return models::Array::list(std::move(values));
}

}  // namespace samepulse::lab
