#include "jobs/match_evaluation.hpp"

#include <fmt/core.h>

#include "eval/camera_agreement.hpp"
#include "eval/match_report.hpp"
#include "eval/match_thresholds.hpp"
#include "eval/match_windows.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"

namespace samepulse::jobs {
namespace {

/// Fewer impostors than this say too little to move a threshold on.
constexpr std::size_t kLeastPeopleToCalibrate = 4;
constexpr std::size_t kLeastScoredStrangers = 1000;

/// Writes the model again with thresholds that fit these trials, and returns a note that says so.
std::string calibrate(const eval::MatchPlan& plan, const std::vector<eval::MatchTrial>& trials,
                      const std::string& path) {
  std::vector<eval::ImpostorScores> groups(plan.set.manifests.size());
  std::size_t scored = 0;
  for (const eval::MatchTrial& trial : trials) {
    auto& group = groups[plan.set.recordings[trial.token].manifest];
    if (trial.role == eval::Role::stranger) group.strangers.push_back(trial.best_score);
    if (trial.role == eval::Role::replay) group.replays.push_back(trial.best_score);
    scored += trial.role == eval::Role::stranger && std::isfinite(trial.best_score) ? 1 : 0;
  }
  if (plan.people() < kLeastPeopleToCalibrate || scored < kLeastScoredStrangers) {
    throw io::InputError(
        fmt::format("--calibrate needs at least {} people and {} strangers' attempts with a pulse, "
                    "and there are {} and {}",
                    kLeastPeopleToCalibrate, kLeastScoredStrangers, plan.people(), scored));
  }
  const auto thresholds = eval::fit_thresholds(groups);
  const models::ModelFile base(plan.models.only());
  models::Arrays arrays = base.arrays();
  arrays[match::kThresholds] = models::Array::list(thresholds);
  auto seen = arrays[eval::kFingerprints].values;
  for (const auto& recording : plan.set.recordings)
    seen.push_back(eval::fingerprint(recording.wearable));
  arrays[eval::kFingerprints] = models::Array::list(seen);
  io::write_file(path, models::to_safetensors({base.kind(), std::move(arrays)}));
  return fmt::format(
      "Wrote {} with the thresholds {:.2f} (convenient), {:.2f} (standard) and {:.2f} (strict). "
      "The figures above are from before; "
      "measure the new model on other people.",
      path, thresholds[0], thresholds[1], thresholds[2]);
}

}  // namespace

eval::Report evaluate_match(const MatchEvaluation& arguments) {
  io::check_output(arguments.calibrate, arguments.manifests);
  const auto methods = arguments.load_models(models::Job::match);
  eval::AttemptSettings settings = arguments.attempts;
  settings.security = security_for(arguments.security, methods.front().method());
  if (arguments.calibrate &&
      (methods.front().method() == models::Method::paper || methods.front().folds() > 1)) {
    throw io::InputError("--calibrate needs one model of the default method");
  }
  const models::ModelSet guard(models::Job::guard, {}, arguments.guard_model);
  if (arguments.guard_model) settings.guard_model = &guard.only();
  const eval::Progress& progress = arguments.progress;
  const auto set = eval::load_match_set(arguments.manifests, arguments.read, arguments.video(),
                                        progress, arguments.memory);

  eval::Report report = eval::empty_report("match", set);
  if (std::ranges::none_of(set.recordings,
                           [](const auto& recording) { return recording.duration_s() >= 30; })) {
    report.notes.emplace_back(
        "No token and wearable overlap for the 30 s of an attempt. Check the lengths and the "
        "offsets.");
  }
  if (std::ranges::any_of(set.recordings,
                          [](const auto& recording) { return recording.has_offset; })) {
    report.notes.emplace_back(
        "The manifest gives offsets. If they were fitted on the signals themselves, the owners' "
        "figures are somewhat optimistic.");
  }
  for (const models::ModelSet& models : methods) {
    const eval::MatchPlan plan{set, models, arguments.seed, progress};
    plan.note_training_overlap(report);
    report.methods.push_back({name(models.method())});
    const auto trials = run_attempts(plan, settings);
    report_attempts(plan, trials, report.methods.back());
    report_whole_flow(plan, settings, trials, report);
    if (models.method() == models::Method::paper) {
      measure_match_windows(plan, report.methods.back());
    } else if (arguments.calibrate) {
      report.notes.push_back(calibrate(plan, trials, *arguments.calibrate));
    }
  }
  return report;
}

eval::Report evaluate_camera(const Evaluation& arguments) {
  const auto set = eval::load_match_set(arguments.manifests, arguments.read, arguments.video(),
                                        arguments.progress, arguments.memory);
  eval::Report report = eval::empty_report("camera", set);
  report.methods.push_back(eval::measure_camera_agreement(set));
  return report;
}

}  // namespace samepulse::jobs
