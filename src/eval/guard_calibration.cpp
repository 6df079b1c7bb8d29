#include <fmt/format.h>

#include "core/guard/standard_recogniser.hpp"
#include "eval/guard_measures.hpp"
#include "eval/guard_report.hpp"
#include "io/input_error.hpp"

namespace samepulse::eval {
namespace {

using guard::Thresholds;

constexpr double kStrangersBackAfterHole = 0.05;
/// Multiples of the model's threshold.
constexpr std::array kScales{0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0};
constexpr std::size_t kFolds = 10;

/// The folds of people whom a fit must not see.
using Unseen = std::set<std::size_t>;

Unseen folds_of(std::size_t person, std::optional<std::size_t> stranger) {
  return {person % kFolds, stranger.value_or(person) % kFolds};
}

struct Fitted {
  double threshold = 0;
  /// Out of hours, or of trials.
  Tally errors{0, 0};
  bool meets_limit = false;
};

/// Fits one threshold. Each value is tried on everyone once, however many folds are fitted.
class Search {
 public:
  Search(double usual, double highest, double limit, std::function<Observations(double)> errors_at)
      : usual_(usual), highest_(highest), limit_(limit), errors_at_(std::move(errors_at)) {}

  /// The lowest that meets the limit, or else the highest that was tried. Nothing without trials.
  std::optional<Fitted> fit(const Unseen& unseen) {
    Fitted fitted;
    for (const double scale : kScales) {
      fitted = {std::clamp(usual_ * scale, Thresholds::kLowest, highest_)};
      if (!tried_.contains(fitted.threshold))
        tried_[fitted.threshold] = errors_at_(fitted.threshold);
      for (const Observation& trial : tried_[fitted.threshold]) {
        if (std::ranges::any_of(folds_of(trial.person, trial.other),
                                [&](std::size_t fold) { return unseen.contains(fold); }))
          continue;
        fitted.errors.value += trial.value;
        fitted.errors.out_of += trial.out_of;
      }
      if (fitted.errors.out_of == 0) return std::nullopt;
      const double margin = scale < 1 ? 1 : 0;
      fitted.meets_limit = fitted.errors.value + margin <= limit_ * fitted.errors.out_of;
      if (fitted.meets_limit) break;
    }
    return fitted;
  }

 private:
  double usual_;
  double highest_;
  double limit_;
  std::function<Observations(double)> errors_at_;
  std::map<double, Observations> tried_;
};

std::optional<Tally> taken_for_a_stranger(const Trial& trial) {
  const auto locks = std::ranges::count(trial.followed.locks, session::Reason::stranger);
  return Tally{static_cast<double>(locks), trial.followed.enrolled_s / 3600};
}

class Calibrator {
 public:
  Calibrator(const GuardSuite& suite, double false_locks_per_hour)
      : suite_(suite),
        usual_(Thresholds::of(suite.run_of({}).plan.models.only())),
        lock_(usual_.lock, Thresholds::kHighest, false_locks_per_hour,
              [this](double lock) {
                return observe(play({Scenario::owner}, with(lock, usual_.regain)),
                               taken_for_a_stranger);
              }),
        regain_(usual_.regain, Thresholds::kHighestRegain, kStrangersBackAfterHole,
                [this](double regain) {
                  return observe(play({Scenario::long_hole}, with(usual_.lock, regain)),
                                 trusted_within(kTailS));
                }) {}

  [[nodiscard]] const Thresholds& usual() const { return usual_; }
  std::optional<Fitted> lock() { return lock_.fit({}); }
  std::optional<Fitted> regain() { return regain_.fit({}); }

  [[nodiscard]] Trials play(Batch batch, const Thresholds& thresholds) const {
    return run_with(batch, thresholds)
        .trials(batch.scenario, suite_.count_of(batch),
                fmt::format("{} at {:.1f} and {:.1f}", batch.name(), thresholds.lock,
                            thresholds.regain));
  }

  /// Each trial with thresholds that were fitted to neither its owner nor its stranger.
  Trials play_unseen(Batch batch) {
    const GuardRun run = suite_.run_of(batch);
    Trials trials = run.plan_trials(batch.scenario, suite_.count_of(batch));
    std::vector<std::optional<Thresholds>> fitted;
    for (const Trial& trial : trials) {
      const Unseen unseen = folds_of(trial.person, trial.stranger);
      const auto lock = lock_.fit(unseen);
      const auto regain = regain_.fit(unseen);
      fitted.emplace_back();
      if (lock && regain) fitted.back() = with(lock->threshold, regain->threshold);
    }
    const auto play_one = [&](std::size_t i) {
      if (const auto& own = fitted[i]) run_with(batch, *own).play_trial(batch.scenario, trials[i]);
    };
    parallel_for(trials.size(), play_one, run.plan.progress, batch.name() + ", unseen people");
    return trials;
  }

 private:
  [[nodiscard]] Thresholds with(double lock, double regain) const {
    Thresholds thresholds = usual_;
    thresholds.lock = lock;
    thresholds.regain = regain;
    return thresholds;
  }

  [[nodiscard]] GuardRun run_with(Batch batch, const Thresholds& thresholds) const {
    GuardRun run = suite_.run_of(batch);
    run.make = [thresholds](const nn::Model& model) {
      return std::make_unique<guard::StandardRecogniser>(model, thresholds);
    };
    return run;
  }

  const GuardSuite& suite_;
  Thresholds usual_;
  Search lock_;
  Search regain_;
};

/// What the fit gains and costs. Returns the same in a sentence.
std::string compare(Calibrator& calibrator, std::size_t people, Group& group) {
  struct Rate {
    std::string key;
    std::string label;
    Unit unit;
    Measure measure;
  };
  std::vector<std::string> changes;
  const auto add = [&](Batch batch, const std::vector<Rate>& rates) {
    const Trials before = calibrator.play(batch, calibrator.usual());
    const Trials after = calibrator.play_unseen(batch);
    for (const auto& [key, label, unit, measure] : rates) {
      const Estimate old_rate = rate_in(unit, people, observe(before, measure));
      const Estimate new_rate = rate_in(unit, people, observe(after, measure));
      group.figures.push_back({"calibration_before_" + key, label + ": before", unit, old_rate});
      group.figures.push_back({"calibration_after_" + key, label + ": after", unit, new_rate});
      if (!old_rate.value || !new_rate.value) continue;
      changes.push_back(fmt::format("{}: from {} to {}.", label,
                                    format_figure({"", "", unit, {old_rate.value}}),
                                    format_figure({"", "", unit, {new_rate.value}})));
    }
  };
  add({Scenario::owner},
      {{"false_locks_per_hour", "False locks an hour", Unit::number, false_locks()}});
  add({Scenario::swap},
      {{"swaps_caught_60s", "Swaps caught within 60 s", Unit::share, locked_within(60)},
       {"swaps_caught_180s", "Swaps caught within 180 s", Unit::share, locked_within(kTailS)}});
  add({Scenario::long_hole}, {{"strangers_regain", "Strangers who regain trust after a hole",
                               Unit::share, trusted_within(kTailS)}});
  if (2 * changes.size() < group.figures.size())
    changes.emplace_back("Some of what it costs could not be measured, which takes four people.");
  return fmt::to_string(fmt::join(changes, " "));
}

}  // namespace

Calibration calibrate_guard(const GuardSuite& suite, double false_locks_per_hour) {
  const GuardPlan& plan = suite.run_of({}).plan;
  if (plan.models.method() != models::Method::standard)
    throw io::InputError("--calibrate fits the default method, not the paper's");
  Calibrator calibrator(suite, false_locks_per_hour);
  const auto lock = calibrator.lock();
  if (!lock) throw io::InputError("can't calibrate: no recording enrolled");
  const auto regain = calibrator.regain();
  if (!regain) {
    throw io::InputError(
        "can't calibrate: no hand-over could be tried. It takes two people of one manifest, and "
        "recordings longer than the lead, which --lead sets");
  }

  const nn::Model& model = plan.models.only();
  models::Arrays arrays = models::ModelFile(model).arrays();
  arrays[std::string(Thresholds::kLockName)].values = {static_cast<float>(lock->threshold)};
  arrays[std::string(Thresholds::kRegainName)].values = {static_cast<float>(regain->threshold)};
  Group group{"Calibration, on people whom it didn't fit", {}};
  const std::string changes = compare(calibrator, plan.people(), group);
  const auto verdict = [](const Fitted& fitted) {
    return fitted.meets_limit ? "" : ", which still misses the limit";
  };
  return {{std::string(model.kind), std::move(arrays)},
          std::move(group),
          fmt::format(
              "Lock at {:.1f} (was {:.1f}): owners were taken for a stranger {:.0f} times in "
              "{:.1f} hours{}. Regain trust at {:.1f} (was {:.1f}): {:.0f} of {:.0f} strangers got "
              "back in after a hole{}.",
              lock->threshold, calibrator.usual().lock, lock->errors.value, lock->errors.out_of,
              verdict(*lock), regain->threshold, calibrator.usual().regain, regain->errors.value,
              regain->errors.out_of, verdict(*regain)),
          changes};
}

}  // namespace samepulse::eval
