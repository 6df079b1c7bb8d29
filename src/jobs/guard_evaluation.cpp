#include "jobs/guard_evaluation.hpp"

#include <fmt/core.h>

#include "eval/guard_report.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"

namespace samepulse::jobs {
namespace {

void check(const GuardEvaluation& arguments) {
  if (arguments.inputs().empty()) throw io::InputError("give a MANIFEST, --take-offs or --second");
  if (arguments.calibrate && arguments.manifests.empty())
    throw io::InputError("--calibrate needs a MANIFEST");
  if (arguments.calibrate &&
      arguments.security.value_or(match::Security::standard) != match::Security::standard) {
    throw io::InputError(
        "--calibrate fits the standard level, and the others follow from it: leave out "
        "--security");
  }
  io::check_output(arguments.calibrate, arguments.inputs());
}

/// What the trials are played with.
struct Stage {
  std::vector<models::ModelSet> methods;
  eval::SessionSettings sessions;
  eval::GuardData data;
};

/// Refuses what it can before any recording is read.
Stage set_up(const GuardEvaluation& arguments) {
  check(arguments);
  auto methods = arguments.load_models(models::Job::guard);
  eval::SessionSettings sessions = arguments.sessions;
  sessions.security = security_for(arguments.security, methods.front().method());
  if (arguments.trials) sessions.topics = eval::named_topics(*arguments.trials);
  require_paper_for(sessions.paper, methods.back().method() == models::Method::paper);
  const eval::Progress& progress = arguments.progress;
  // The clips are of another sensor, so what the flags say of the user's files isn't true of them.
  io::ReadOptions clip_options;
  if (arguments.manifests.empty()) clip_options = arguments.read;
  clip_options.pulse_only = arguments.read.pulse_only;
  eval::GuardData data{eval::load_guard_set(arguments.manifests, arguments.read, arguments.video(),
                                            progress, arguments.memory),
                       eval::load_take_offs(arguments.take_offs, clip_options, progress),
                       eval::load_pairs(arguments.pairs, arguments.read, arguments.video(),
                                        progress, arguments.memory)};
  sessions.topics = topics_for(data, sessions.topics);
  return {std::move(methods), sessions, std::move(data)};
}

/// Of the wearers, or without them of whatever else there is.
eval::Report empty_report(const GuardEvaluation& arguments, const eval::GuardData& data) {
  eval::Report report = eval::empty_report("guard", !arguments.manifests.empty() ? data.wearers
                                                    : !arguments.pairs.empty()   ? data.pairs
                                                                                 : data.take_offs);
  report.manifests = arguments.inputs();
  if (arguments.read.pulse_only) report.notes.emplace_back("Motion and contact were left out.");
  if (arguments.security)
    report.notes.push_back("The level of security is " + arguments.security_word() + ".");
  if (std::ranges::any_of(data.pairs.recordings, [](const eval::GuardRecording& recording) {
        return recording.partner && recording.partner->shift_s != 0;
      })) {
    report.notes.emplace_back(
        "The second pulses have offsets. If they were fitted on the signals themselves, the "
        "figures beside a second pulse are somewhat optimistic.");
  }
  return report;
}

}  // namespace

std::vector<std::string> GuardEvaluation::inputs() const {
  std::vector all = manifests;
  for (const auto* more : {&take_offs, &pairs}) all.insert(all.end(), more->begin(), more->end());
  return all;
}

std::string GuardEvaluation::security_word() const {
  for (const auto& [word, level] : security_words()) {
    if (level == security) return word;
  }
  return {};
}

eval::WrittenTrial write_guard_trial(const GuardEvaluation& arguments, const std::string& id) {
  const auto [methods, sessions, data] = set_up(arguments);
  const eval::GuardPlan plan{data.wearers, methods.front(), arguments.seed, arguments.progress};
  return eval::write_trial({plan, data, sessions}, id);
}

Findings evaluate_guard(const GuardEvaluation& arguments) {
  auto [methods, sessions, data] = set_up(arguments);
  const auto plan_of = [&arguments, &wearers = data.wearers](const models::ModelSet& models) {
    return eval::GuardPlan{wearers, models, arguments.seed, arguments.progress};
  };
  eval::Report report = empty_report(arguments, data);
  note_short_recordings(data.wearers, sessions, report);
  std::vector<eval::Group> first_groups;
  if (arguments.calibrate) {
    const auto fitted = eval::calibrate_guard({plan_of(methods.front()), data, sessions},
                                              arguments.false_locks_per_hour);
    io::write_file(*arguments.calibrate, to_safetensors(fitted.model));
    first_groups.push_back(fitted.figures);
    report.notes.push_back(fmt::format(
        "Wrote {}. {} All figures but the calibration's own are of the people whom it was fitted "
        "to.",
        *arguments.calibrate, fitted.summary));
    report.notes.push_back("What the fit changes for other people. " + fitted.changes);
    methods.clear();
    methods.emplace_back(models::Job::guard, std::nullopt, arguments.calibrate);
  }
  std::string list = eval::trial_list_header();
  for (const models::ModelSet& models : methods) {
    const eval::GuardPlan plan = plan_of(models);
    for (const eval::GuardSet* set : {&data.wearers, &data.take_offs, &data.pairs})
      eval::GuardPlan{*set, models}.note_training_overlap(report);
    report.methods.push_back({name(models.method()), first_groups});
    eval::GuardSuite suite(plan, data, sessions);
    measure_guard_sessions(suite, report.methods.back());
    if (models.method() == models::Method::paper && !arguments.trials &&
        !arguments.manifests.empty())
      measure_guard_windows(plan, sessions.paper, report.methods.back());
    list += list_trials(suite, name(models.method()));
  }
  return {std::move(report), std::move(list)};
}

}  // namespace samepulse::jobs
