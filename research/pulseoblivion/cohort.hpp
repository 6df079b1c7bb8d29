#pragma once

#include "eval/dataset.hpp"
#include "pulseoblivion/beats.hpp"
#include "reproduce/data_sets.hpp"

namespace samepulse::pulseoblivion {

/// Recordings of two groups of people: those who train the encoder, and those who test it.
struct Split {
  std::vector<std::size_t> training;
  std::vector<std::size_t> test;
};

/// A data set, cut into beats.
struct Cohort {
  /// Throws `io::InputError` unless 4 people have a pulse. The default method's model may be
  /// null, and else must outlive it.
  Cohort(const reproduce::DataSet& source, std::size_t most_beats, const nn::Model* standard,
         const eval::Progress& progress);

  [[nodiscard]] std::size_t person(std::size_t recording) const {
    return set.recordings[recording].person;
  }
  /// The same person's first session on the same device, if this recording is of a later one.
  /// Calendar times give the order, or else the manifest does.
  [[nodiscard]] std::optional<std::size_t> first_visit(std::size_t recording) const;
  /// Unix time.
  [[nodiscard]] std::optional<double> start_s(std::size_t recording) const;
  /// Half of the people on each side, with the repeat visitors dealt evenly. Each odd split is the
  /// one before it with the sides exchanged, so a pair tests everyone once.
  [[nodiscard]] Split split(std::size_t index, std::uint64_t seed) const;

  reproduce::DataSet data;
  eval::GuardSet set;
  /// For each recording. Empty for one with too few clean beats to enrol.
  std::vector<std::vector<Beat>> beats;
  /// Whether the default method has a model that was trained on none of these recordings.
  bool with_standard;
};

}  // namespace samepulse::pulseoblivion
