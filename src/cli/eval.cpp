#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/eval_arguments.hpp"
#include "cli/terminal/progress_bar.hpp"
#include "eval/camera_agreement.hpp"
#include "eval/match_report.hpp"
#include "eval/match_thresholds.hpp"
#include "eval/match_windows.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"

namespace samepulse::cli {
namespace {

/// Fewer impostors than this say too little to move a threshold on.
constexpr std::size_t kLeastPeopleToCalibrate = 4;
constexpr std::size_t kLeastScoredStrangers = 1000;

struct EvalMatchArguments : EvalArguments {
  std::optional<match::Security> security;
  eval::AttemptSettings attempts;
  std::optional<std::string> calibrate;
  std::optional<std::string> guard_model;
};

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

terminal::Exit evaluate_match(const EvalMatchArguments& arguments) {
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
  terminal::ProgressBar bar;
  const eval::Progress progress = std::bind_front(&terminal::ProgressBar::show, &bar);
  const auto set =
      eval::load_match_set(arguments.manifests, arguments.read, arguments.video(), progress);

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
  arguments.publish(report);
  return terminal::Exit::ok;
}

void add_eval_match(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalMatchArguments>();
  auto command = eval.subcommand(
      "match", "Measure the match: a manifest of person,session,token,wearable,offset");
  command.required("MANIFEST", arguments->manifests, kManifestHelp);
  add_eval_flags(command, *arguments);
  add_security_flag(command, arguments->security);
  command.count("--strangers", arguments->attempts.strangers, {0, 10'000'000},
                "The fewest strangers' attempts for each manifest");
  command.number("--every", arguments->attempts.every_s, {0.5, 3600},
                 "Seconds between owners' attempts. Default: 6, or 2 for a video");
  command.text("--guard-model", arguments->guard_model,
               "The guard's model that enrols after a match. Default: the shipped one");
  command.text("--calibrate", arguments->calibrate,
               "Fit the thresholds to this sensor, and write them as a model for --model");
  command.runs([arguments] { return evaluate_match(*arguments); });
}

terminal::Exit evaluate_camera(const EvalArguments& arguments) {
  io::check_output(arguments.report, arguments.manifests);
  terminal::ProgressBar bar;
  const auto set = eval::load_match_set(arguments.manifests, arguments.read, arguments.video(),
                                        std::bind_front(&terminal::ProgressBar::show, &bar));
  eval::Report report = eval::empty_report("camera", set);
  report.methods.push_back(eval::measure_camera_agreement(set));
  arguments.publish(report);
  return terminal::Exit::ok;
}

void add_eval_camera(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalArguments>();
  auto command = eval.subcommand(
      "camera", "Measure how well videos' pulses follow the wearables': a manifest as for match");
  command.required("MANIFEST", arguments->manifests, kManifestHelp);
  add_read_flags(command, arguments->read);
  add_camera_flag(command, "--camera", arguments->camera);
  command.text("--report", arguments->report, "Also write a self-contained HTML page");
  command.flag("--json", arguments->json, "Print one JSON object");
  command.runs([arguments] { return evaluate_camera(*arguments); });
}

}  // namespace

void add_eval(terminal::Command program) {
  const auto eval = program.subcommand("eval", "Measure error rates on a data set");
  add_eval_guard(eval);
  add_eval_match(eval);
  add_eval_camera(eval);
}

}  // namespace samepulse::cli
