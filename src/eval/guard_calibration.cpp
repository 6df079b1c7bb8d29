#include "core/guard/standard_recogniser.hpp"
#include "eval/guard_report.hpp"
#include "io/input_error.hpp"

namespace samepulse::eval {
namespace {

using guard::Thresholds;

constexpr double kStrangersBackAfterHole = 0.05;
/// Multiples of the model's threshold.
constexpr std::array kScales{0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0};

struct Errors {
  double count = 0;
  /// Hours, or trials.
  double out_of = 0;
};

struct Fitted {
  double threshold = 0;
  Errors errors;
  bool meets_limit = false;
};

/// The lowest threshold that meets the limit, or else the highest that was tried.
Fitted fit(double usual, double highest, double limit,
           const std::function<Errors(double)>& measure) {
  Fitted fitted;
  for (const double scale : kScales) {
    fitted.threshold = std::clamp(usual * scale, Thresholds::kLowest, highest);
    fitted.errors = measure(fitted.threshold);
    const double margin = scale < 1 ? 1 : 0;
    fitted.meets_limit = fitted.errors.count + margin <= limit * fitted.errors.out_of;
    if (fitted.meets_limit) break;
  }
  return fitted;
}

GuardRun run_with(const GuardPlan& plan, const SessionSettings& settings, Thresholds thresholds) {
  return {plan,
          [thresholds](const nn::Model& model) {
            return std::make_unique<guard::StandardRecogniser>(model, thresholds);
          },
          settings.lead_s};
}

Errors owners_locked(const GuardRun& run, double threshold) {
  Errors errors;
  for (const Followed& one : run.follow_all(fmt::format("Locking at {:.1f}", threshold))) {
    errors.count += static_cast<double>(std::ranges::count(one.locks, session::Reason::stranger));
    errors.out_of += one.enrolled_s / 3600;
  }
  if (errors.out_of == 0) throw io::InputError("can't calibrate: no recording enrolled");
  return errors;
}

Errors strangers_back(const GuardRun& run, std::size_t strangers, double threshold) {
  Errors errors;
  const std::string step = fmt::format("Regaining at {:.1f}", threshold);
  for (const Trial& trial : run.trials(Scenario::hand_over, strangers, step)) {
    if (trial.outcome.counts) ++errors.out_of;
    if (trial.outcome.regained_s) ++errors.count;
  }
  if (errors.out_of == 0) {
    throw io::InputError(
        "can't calibrate: no hand-over could be tried. It takes two people of one manifest, and "
        "recordings longer than the lead, which --lead sets");
  }
  return errors;
}

}  // namespace

Calibration calibrate_guard(const GuardPlan& plan, const SessionSettings& settings,
                            double false_locks_per_hour) {
  if (plan.models.method() != models::Method::standard)
    throw io::InputError("--calibrate fits the default method, not the paper's");
  const nn::Model& model = plan.models.only();
  Thresholds thresholds = Thresholds::of(model);
  const Fitted lock =
      fit(thresholds.lock, Thresholds::kHighest, false_locks_per_hour, [&](double threshold) {
        thresholds.lock = threshold;
        return owners_locked(run_with(plan, settings, thresholds), threshold);
      });
  const Fitted regain = fit(thresholds.regain, Thresholds::kHighestRegain, kStrangersBackAfterHole,
                            [&](double threshold) {
                              thresholds.regain = threshold;
                              return strangers_back(run_with(plan, settings, thresholds),
                                                    settings.strangers, threshold);
                            });

  models::Arrays arrays = models::ModelFile(model).arrays();
  arrays[std::string(Thresholds::kLockName)].values = {static_cast<float>(lock.threshold)};
  arrays[std::string(Thresholds::kRegainName)].values = {static_cast<float>(regain.threshold)};
  const Thresholds before = Thresholds::of(model);
  const auto verdict = [](const Fitted& fitted) {
    return fitted.meets_limit ? "" : ", which still misses the limit";
  };
  return {
      {std::string(model.kind), std::move(arrays)},
      fmt::format(
          "Lock at {:.1f} (was {:.1f}): owners were taken for a stranger {:.0f} times in {:.1f} "
          "hours{}. Regain trust at {:.1f} (was {:.1f}): {:.0f} of {:.0f} strangers got back in "
          "after a hole{}. Both were fitted to these recordings, so measure on other people.",
          lock.threshold, before.lock, lock.errors.count, lock.errors.out_of, verdict(lock),
          regain.threshold, before.regain, regain.errors.count, regain.errors.out_of,
          verdict(regain))};
}

}  // namespace samepulse::eval
