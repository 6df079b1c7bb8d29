#include "cli/eval.hpp"
#include "eval/guard_windows.hpp"
#include "terminal/progress_bar.hpp"

namespace samepulse::cli {
namespace {

struct EvalGuardArguments : EvalArguments {
  guard::PaperSettings paper;
};

terminal::Exit evaluate(const EvalGuardArguments& arguments) {
  const auto methods = arguments.load_models(models::Job::guard);
  require_paper_for(arguments.paper, methods.back().method() == models::Method::paper);
  terminal::ProgressBar bar;
  const eval::Progress progress = std::bind_front(&terminal::ProgressBar::show, &bar);
  const auto set =
      eval::load_guard_set(arguments.manifests, arguments.read, arguments.video(), progress);

  eval::Report report = eval::empty_report("guard", set);
  for (const models::ModelSet& models : methods) {
    const eval::GuardPlan plan{set, models, arguments.seed, progress};
    plan.note_training_overlap(report);
    report.methods.push_back({name(models.method())});
    if (models.method() == models::Method::paper)
      measure_guard_windows(plan, arguments.paper, report.methods.back());
  }
  arguments.publish(report);
  return terminal::Exit::ok;
}

}  // namespace

void add_eval_guard(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalGuardArguments>();
  auto command = eval.subcommand("guard", "Measure the guard: a manifest of person,session,file");
  add_eval_flags(command, *arguments);
  add_paper_flags(command, arguments->paper);
  command.runs([arguments] { return evaluate(*arguments); });
}

}  // namespace samepulse::cli
