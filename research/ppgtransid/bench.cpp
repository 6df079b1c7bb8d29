#include "ppgtransid/bench.hpp"

#include "io/input_error.hpp"
#include "ppgtransid/feature_classifiers.hpp"

namespace samepulse::ppgtransid {

Protocol Protocol::narrowed(const Study& study, const Pick& pick) const {
  Protocol narrow = *this;
  std::erase_if(narrow.tests, [&](const Trial& trial) {
    return trial.role == Role::mimic || trial.role == Role::replay ||
           !pick(study.pairings[trial.pairing]);
  });
  return narrow;
}

Bench::Bench(const reproduce::Run& whole_run, const reproduce::DataSets& data)
    : run(whole_run), sizes(sizes_of(run)), study(load_study(run, data, sizes)) {
  run.steps = run.steps.keyed(study.digest);
  for (const Pairing& pairing : study.pairings) {
    windows.push_back(cut_windows(pairing, run.seed));
    if (run.progress) run.progress("Cutting windows", windows.size(), study.pairings.size());
  }
  lessons = make_lessons(windows, run.seed);
  one_out.splits = leave_one_out(study, run.seed);
  one_out.tests = make_tests(windows, one_out.splits, run.seed);
  folds.splits = by_folds(study, sizes.folds, run.seed);
  folds.tests = make_tests(windows, folds.splits, run.seed);
  folds = folds.narrowed(study, is_main);
  extract_features(lessons);
  extract_features(one_out.tests);
  extract_features(folds.tests);

  paper = examine("XGBoost", xgboost(run.seed), one_out);
  if (count(of(paper, is_main), Role::owner) == 0) {
    throw io::InputError(
        "too little pulse passes the paper's screening: it takes 12 s on both sides at once, from "
        "two people to train on and two to test, each two with the same device and condition");
  }
}

Verdicts Bench::examine(const std::string& name, const Learner& learner, const Protocol& protocol,
                        const Pick& trains_on, const std::vector<Lesson>* other_lessons) const {
  const auto score_split = [&](std::size_t i) {
    const Split& split = protocol.splits[i];
    Trials tests = protocol.tests;
    std::erase_if(tests, [&](const Trial& trial) { return !split.owners[trial.owner]; });
    const Trials training = training_trials(
        study, other_lessons != nullptr ? *other_lessons : lessons, trains_on, split.held_out);
    return reproduce::Numbers{{"scores", tests.empty() || training.empty()
                                             ? std::vector<double>(tests.size(), NAN)
                                             : learner(training)->scores(tests)}};
  };
  const auto stored = run.steps.each(name, protocol.splits.size(), score_split, run.progress);

  Verdicts verdicts(protocol.tests.size());
  for (std::size_t split = 0; split < stored.size(); ++split) {
    std::size_t next = 0;
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (!protocol.splits[split].owners[protocol.tests[i].owner]) continue;
      const double score = stored[split].at("scores").at(next++);
      verdicts[i] = {protocol.tests[i], score, score > 0};
    }
  }
  return verdicts;
}

Verdicts Bench::of(const Verdicts& verdicts, const Pick& pick) const {
  return where(verdicts,
               [&](const Verdict& verdict) { return pick(study.pairings[verdict.pairing]); });
}

}  // namespace samepulse::ppgtransid
