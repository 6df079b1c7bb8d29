#include <fmt/core.h>

#include "core/match/paper_matcher.hpp"
#include "eval/match_windows.hpp"
#include "io/input_error.hpp"
#include "train/booster.hpp"

namespace samepulse::lab {
namespace {

/// The paper's 6 s windows overlap by 2 s in training.
constexpr double kHopS = 4;
constexpr std::size_t kTrees = 100;

Examples examples_of(const eval::MatchSet& set, const std::vector<eval::SegmentPair>& segments,
                     const People& allowed, std::uint64_t seed) {
  const auto strangers_of = [&](std::size_t index) {
    const eval::Origin& owner = set.recordings[index];
    std::vector<std::size_t> strangers;
    for (std::size_t i = 0; i < set.recordings.size() && allowed[owner.person]; ++i) {
      const eval::Origin& other = set.recordings[i];
      if (allowed[other.person] && other.person != owner.person && other.manifest == owner.manifest)
        strangers.push_back(i);
    }
    return strangers;
  };
  Examples examples{match::kPaperFeatureNames.size()};
  for (const eval::WindowPair& window : eval::pair_windows(segments, strangers_of, seed))
    examples.add(window.features, window.is_owner());
  if (examples.labels.empty())
    throw io::InputError(
        "training needs 12 s of usable pulse from at least 2 people of one manifest");
  return examples;
}

Trained train(const eval::MatchSet& set, const std::vector<eval::SegmentPair>& segments,
              const People& allowed, const TrainSettings& settings) {
  const Examples examples = examples_of(set, segments, allowed, settings.seed);
  Booster booster(examples, {{"max_depth", "6"}, {"eta", "0.1"}}, kTrees, settings);
  const auto margins = booster.margins(examples);
  double right = 0;
  for (std::size_t i = 0; i < margins.size(); ++i)
    right += (margins[i] > 0) == (examples.labels[i] > 0) ? 1 : 0;
  return {
      booster.to_json(std::string(match::kPaperKind),
                      {{"threshold", models::Array::list({0})},
                       {eval::kFingerprints, fingerprints(set, allowed)}}),
      ".json",
      fmt::format("PPGTransID's 21 features and XGBoost: {} trees of depth 6, at a learning rate "
                  "of 0.1. It learned "
                  "from {} pairs of 6 s windows that passed the paper's screening, half of them "
                  "simultaneous with a "
                  "lag within 0.25 s, and half from two people.",
                  settings.epochs.value_or(kTrees), margins.size()),
      "It accepts above log odds of 0, the even point of balanced classes. The threshold was not "
      "fitted.",
      fmt::format("On its own training pairs, which flatter it, its balanced accuracy is {:.1f}%.",
                  100 * right / static_cast<double>(margins.size()))};
}

}  // namespace

Trainer match_paper_trainer(const eval::MatchSet& set, const TrainSettings& settings) {
  auto segments = eval::screened(
      eval::cut_segments(set, kHopS, kTrainingLagS, settings.seed, settings.progress));
  return [&set, settings, segments = std::move(segments)](const People& allowed) {
    return train(set, segments, allowed, settings);
  };
}

}  // namespace samepulse::lab
