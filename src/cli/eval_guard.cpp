#include "cli/eval.hpp"
#include "cli/terminal/progress_bar.hpp"
#include "eval/guard_calibration.hpp"
#include "eval/guard_windows.hpp"
#include "io/output_file.hpp"
#include "io/output_path.hpp"

namespace samepulse::cli {
namespace {

struct EvalGuardArguments : EvalArguments {
  eval::SessionSettings sessions;
  std::optional<std::string> calibrate;
  double false_locks_per_hour = 0.3;
};

terminal::Exit evaluate(const EvalGuardArguments& arguments) {
  auto methods = arguments.load_models(models::Job::guard);
  eval::SessionSettings sessions = arguments.sessions;
  sessions.curve = arguments.report.has_value();
  require_paper_for(sessions.paper, methods.back().method() == models::Method::paper);
  io::check_output(arguments.calibrate, arguments.manifests);
  terminal::ProgressBar bar;
  const eval::Progress progress = std::bind_front(&terminal::ProgressBar::show, &bar);
  const auto set =
      eval::load_guard_set(arguments.manifests, arguments.read, arguments.video(), progress);

  eval::Report report = eval::empty_report("guard", set);
  note_short_recordings(set, sessions, report);
  if (arguments.calibrate) {
    const auto fitted = eval::calibrate_guard({set, methods.front(), arguments.seed, progress},
                                              sessions, arguments.false_locks_per_hour);
    io::write_file(*arguments.calibrate, to_safetensors(fitted.model));
    report.notes.push_back(fmt::format("Wrote {}. {}", *arguments.calibrate, fitted.summary));
    methods.clear();
    methods.emplace_back(models::Job::guard, std::nullopt, arguments.calibrate);
  }
  for (const models::ModelSet& models : methods) {
    const eval::GuardPlan plan{set, models, arguments.seed, progress};
    plan.note_training_overlap(report);
    report.methods.push_back({name(models.method())});
    measure_guard_sessions(plan, sessions, report.methods.back());
    if (models.method() == models::Method::paper)
      measure_guard_windows(plan, sessions.paper, report.methods.back());
  }
  arguments.publish(report);
  return terminal::Exit::ok;
}

}  // namespace

void add_eval_guard(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalGuardArguments>();
  auto command = eval.subcommand("guard", "Measure the guard: a manifest of person,session,file");
  add_eval_flags(command, *arguments);
  command.number("--lead", arguments->sessions.lead_s, {30, 36'000},
                 "Seconds of the wearer before a swap: 180, or 600 in recordings of 20 minutes");
  command.count("--strangers", arguments->sessions.strangers, {1, 1000},
                "Swaps and hand-overs for each recording");
  command.text("--calibrate", arguments->calibrate,
               "Fit the thresholds to this sensor, write them as a model, and measure that");
  command.number("--false-locks", arguments->false_locks_per_hour, {0.001, 100},
                 "With --calibrate: how often in an hour an owner may be taken for a stranger");
  add_paper_flags(command, arguments->sessions.paper);
  command.runs([arguments] { return evaluate(*arguments); });
}

}  // namespace samepulse::cli
