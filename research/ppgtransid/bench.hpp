#pragma once

#include "ppgtransid/classifier.hpp"
#include "ppgtransid/default_method.hpp"

namespace samepulse::ppgtransid {

/// Who is held out of each model, and the pairs that test them.
struct Protocol {
  std::vector<Split> splits;
  Trials tests;
  /// Tells its steps from those of the same system under another protocol.
  std::string key{};

  /// With only the owners' and strangers' tests of the chosen pairings.
  [[nodiscard]] Protocol narrowed(const Study& study, const Pick& pick) const;
  /// One for each test, in order, from the steps of `Bench::score`.
  [[nodiscard]] Verdicts verdicts(const std::vector<reproduce::Numbers>& steps) const;
};

/// What all experiments share: the data, its pairs, and the verdicts of the two main methods.
class Bench {
 public:
  /// Throws `io::InputError` if the data holds too little pulse.
  Bench(const reproduce::Run& whole_run, const reproduce::DataSets& data);
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;

  /// Trains a model for each split, whose scores and notes are a step. `name` must be unique.
  [[nodiscard]] std::vector<reproduce::Numbers> score(
      const std::string& name, const Learner& learner, const Protocol& protocol,
      const Pick& trains_on = is_main, const std::vector<Lesson>* other_lessons = nullptr) const;
  /// The same, as verdicts.
  [[nodiscard]] Verdicts examine(const std::string& name, const Learner& learner,
                                 const Protocol& protocol, const Pick& trains_on = is_main,
                                 const std::vector<Lesson>* other_lessons = nullptr) const;

  [[nodiscard]] Verdicts of(const Verdicts& verdicts, const Pick& pick) const;

  reproduce::Run run;
  Sizes sizes;
  Study study;
  /// For each pairing.
  std::vector<Windows> windows;
  std::vector<Lesson> lessons;
  Protocol one_out;
  Protocol folds;
  /// XGBoost's, on `one_out`.
  Verdicts paper;
  /// Empty until `run_default_method` fills it.
  DefaultResults standard;
};

}  // namespace samepulse::ppgtransid
