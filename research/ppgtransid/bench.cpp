#include "ppgtransid/bench.hpp"

#include <fmt/core.h>

#include "io/input_error.hpp"
#include "ppgtransid/feature_classifiers.hpp"
#include "ppgtransid/video_pulses.hpp"

namespace samepulse::ppgtransid {

Protocol Protocol::narrowed(const Study& study, const Pick& pick) const {
  Protocol narrow = *this;
  std::erase_if(narrow.tests, [&](const Trial& trial) {
    return trial.role == Role::mimic || trial.role == Role::replay ||
           !pick(study.pairings[trial.pairing]);
  });
  return narrow;
}

Verdicts Protocol::verdicts(const std::vector<reproduce::Numbers>& steps) const {
  Verdicts all(tests.size());
  for (std::size_t split = 0; split < steps.size(); ++split) {
    std::size_t next = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!splits[split].owners[tests[i].owner]) continue;
      const double score = steps[split].at("scores").at(next++);
      all[i] = {tests[i], score, score > 0};
    }
  }
  return all;
}

Bench::Bench(const reproduce::Run& whole_run, const reproduce::DataSets& data)
    : run(whole_run), sizes(sizes_of(run)) {
  run.steps = run.steps.keyed(fmt::format("{} {}", sizes.most_videos, sizes.longest_s));
  study = load_study(run, data, sizes);
  run.steps = run.steps.keyed(study.digest);
  for (const Pairing& pairing : study.pairings) {
    const bool was_read = pairing.main || wants_every_reading(run);
    windows.push_back(was_read ? cut_windows(pairing, run.seed) : Windows{});
    if (run.progress) run.progress("Cutting windows", windows.size(), study.pairings.size());
  }
  lessons = make_lessons(windows, run.seed);
  one_out.splits = leave_one_out(study, run.seed);
  one_out.tests = make_tests(windows, one_out.splits, run.seed);
  folds.splits = by_folds(study, sizes.folds, run.seed);
  folds.key = fmt::format("{} folds", sizes.folds);
  folds.tests = make_tests(windows, folds.splits, run.seed);
  folds = folds.narrowed(study, is_main);
  extract_features(lessons);
  extract_features(one_out.tests);
  extract_features(folds.tests);

  paper = examine(wants_every_reading(run) ? "XGBoost" : "XGBoost, best readings",
                  xgboost(run.seed), one_out);
  if (count(of(paper, is_main), Role::owner) == 0) {
    throw io::InputError(
        "too little pulse passes the paper's screening: it takes 12 s on both sides at once, from "
        "two people to train on and two to test, each two with the same device and condition");
  }
}

std::vector<reproduce::Numbers> Bench::score(const std::string& name, const Learner& learner,
                                             const Protocol& protocol, const Pick& trains_on,
                                             const std::vector<Lesson>* other_lessons) const {
  const auto score_split = [&](std::size_t i) {
    const Split& split = protocol.splits[i];
    Trials tests = protocol.tests;
    std::erase_if(tests, [&](const Trial& trial) { return !split.owners[trial.owner]; });
    const Trials training = training_trials(
        study, other_lessons != nullptr ? *other_lessons : lessons, trains_on, split.held_out);
    if (tests.empty() || training.empty())
      return reproduce::Numbers{{"scores", std::vector<double>(tests.size(), NAN)}};
    const auto classifier = learner(training);
    reproduce::Numbers step = classifier->notes();
    step["scores"] = classifier->scores(tests);
    return step;
  };
  return run.steps.keyed(protocol.key)
      .each(name, protocol.splits.size(), score_split, run.progress);
}

Verdicts Bench::examine(const std::string& name, const Learner& learner, const Protocol& protocol,
                        const Pick& trains_on, const std::vector<Lesson>* other_lessons) const {
  return protocol.verdicts(score(name, learner, protocol, trains_on, other_lessons));
}

Verdicts Bench::of(const Verdicts& verdicts, const Pick& pick) const {
  return where(verdicts,
               [&](const Verdict& verdict) { return pick(study.pairings[verdict.pairing]); });
}

}  // namespace samepulse::ppgtransid
