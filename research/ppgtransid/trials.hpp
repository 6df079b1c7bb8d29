#pragma once

#include "core/match/paper_features.hpp"
#include "ppgtransid/splits.hpp"
#include "ppgtransid/windows.hpp"

namespace samepulse::ppgtransid {

/// Whose wearable it is. A mimic is a stranger within 5 bpm of the owner.
enum class Role { owner, stranger, mimic, replay };

/// What is put to a method.
struct Case {
  Role role = Role::owner;
  std::size_t pairing = 0;
  /// The token's, within the pairing.
  std::size_t recording = 0;
  std::size_t owner = 0;
  std::size_t wearer = 0;
  /// A replay's age.
  double offset_s = 0;
};

/// A case as the paper's classifiers see it. It points into `Windows`.
struct Trial : Case {
  const match::Window* token = nullptr;
  const match::Window* wearable = nullptr;
  match::PaperFeatures features{};
};
using Trials = std::vector<Trial>;

/// An owner's pair to learn from, and a few strangers' for the same token, of which one is taken.
struct Lesson {
  Trial owner;
  Trials strangers;
};

/// `windows` are those of each pairing. These two leave the features to `extract_features`.
std::vector<Lesson> make_lessons(const std::vector<Windows>& windows, std::uint64_t seed);
/// For each owner's window a stranger's, a mimic's where there is one, and all replays.
Trials make_tests(const std::vector<Windows>& windows, const std::vector<Split>& splits,
                  std::uint64_t seed);

/// From the first `samples` of each window, on all cores.
void extract_features(Trials& trials, std::size_t samples = match::kWindowSamples);
void extract_features(std::vector<Lesson>& lessons, std::size_t samples = match::kWindowSamples);

/// Owners' and strangers' pairs in turn, of the chosen pairings and of nobody who is held out.
Trials training_trials(const Study& study, const std::vector<Lesson>& lessons, const Pick& pick,
                       const lab::People& held_out);

}  // namespace samepulse::ppgtransid
