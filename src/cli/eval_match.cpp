#include "cli/eval.hpp"
#include "eval/match_windows.hpp"
#include "terminal/progress_bar.hpp"

namespace samepulse::cli {
namespace {

struct EvalMatchArguments : EvalArguments {};

terminal::Exit evaluate(const EvalMatchArguments& arguments) {
  const auto methods = arguments.load_models(models::Job::match);
  terminal::ProgressBar bar;
  const eval::Progress progress = std::bind_front(&terminal::ProgressBar::show, &bar);
  const auto set =
      eval::load_match_set(arguments.manifests, arguments.read, arguments.video(), progress);

  eval::Report report = eval::empty_report("match", set);
  for (const models::ModelSet& models : methods) {
    const eval::MatchPlan plan{set, models, arguments.seed, progress};
    plan.note_training_overlap(report);
    report.methods.push_back({name(models.method())});
    if (models.method() == models::Method::paper)
      measure_match_windows(plan, report.methods.back());
  }
  arguments.publish(report);
  return terminal::Exit::ok;
}

}  // namespace

void add_eval_match(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalMatchArguments>();
  auto command = eval.subcommand(
      "match", "Measure the match: a manifest of person,session,token,wearable,offset");
  add_eval_flags(command, *arguments);
  command.runs([arguments] { return evaluate(*arguments); });
}

}  // namespace samepulse::cli
