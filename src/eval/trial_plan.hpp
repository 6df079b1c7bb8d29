#pragma once

#include <fmt/core.h>

#include <cstdint>

#include "eval/dataset.hpp"
#include "eval/report.hpp"
#include "io/models/model_set.hpp"

namespace samepulse::eval {

inline bool was_trained_on(const nn::Model& model, const Track& track) {
  const nn::Tensor* known = model.find(kFingerprints);
  return known != nullptr && std::ranges::count(known->values, fingerprint(track)) > 0;
}

/// What every protocol needs to know of one method on one data set.
template <typename Recording>
struct TrialPlan {
  const Dataset<Recording>& set;
  const models::ModelSet& models;
  std::uint64_t seed = 1;
  Progress progress{};

  [[nodiscard]] std::size_t people() const { return set.people.size(); }
  [[nodiscard]] std::size_t fold_of(const Origin& origin) const {
    return models.fold_of(set.name_of(origin));
  }
  /// The model that never saw this recording's person.
  [[nodiscard]] const nn::Model& model_for(const Origin& origin) const {
    return models.model(fold_of(origin));
  }
  [[nodiscard]] std::string step(const std::string& name) const {
    return name + ", " + models::name(models.method());
  }

  /// The recordings that may play a stranger: other people's, of the same manifest and fold.
  [[nodiscard]] std::vector<std::size_t> strangers_of(const Origin& owner) const {
    std::vector<std::size_t> strangers;
    for (std::size_t i = 0; i < set.recordings.size(); ++i) {
      const Origin& other = set.recordings[i];
      if (other.person != owner.person && other.manifest == owner.manifest &&
          fold_of(other) == fold_of(owner))
        strangers.push_back(i);
    }
    return strangers;
  }

  /// How many recordings would be judged by a model that was trained on them.
  [[nodiscard]] std::ptrdiff_t trained_on() const {
    return std::ranges::count_if(set.recordings, [this](const Recording& recording) {
      return was_trained_on(model_for(recording), worn(recording));
    });
  }

  /// Adds a note if there are any.
  void note_training_overlap(Report& report) const {
    const auto seen = trained_on();
    if (seen == 0) return;
    report.notes.push_back(fmt::format(
        "The {} model was trained on {} of these {} recordings, so its figures here are too good. "
        "Train with `samepulse-lab train --folds`, and measure with --model.",
        models::name(models.method()), seen, set.recordings.size()));
  }
};

using GuardPlan = TrialPlan<GuardRecording>;
using MatchPlan = TrialPlan<MatchRecording>;

/// A report that holds the size of the data set, and no method yet.
template <typename Recording>
Report empty_report(const std::string& job, const Dataset<Recording>& set) {
  double seconds = 0;
  for (const Recording& recording : set.recordings) seconds += worn(recording).duration_s();
  Report report{job,
                set.manifests,
                {count_figure("people", "people", set.people.size()),
                 count_figure("recordings", "recordings", set.recordings.size()),
                 {"hours", "hours", Unit::number, {seconds / 3600}}}};
  if (std::ranges::any_of(set.recordings, [](const Recording& recording) {
        return worn(recording).info().format.starts_with("simulated");
      })) {
    report.notes.emplace_back(
        "This data is simulated, so these figures say nothing of accuracy on people.");
  }
  return report;
}

}  // namespace samepulse::eval
