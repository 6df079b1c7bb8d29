#include "cli/eval.hpp"
#include "cli/flags.hpp"
#include "cli/terminal/progress_bar.hpp"
#include "eval/camera_agreement.hpp"
#include "eval/trial_plan.hpp"
#include "io/output_path.hpp"

namespace samepulse::cli {
namespace {

terminal::Exit evaluate(const EvalArguments& arguments) {
  io::check_output(arguments.report, arguments.manifests);
  terminal::ProgressBar bar;
  const auto set = eval::load_match_set(arguments.manifests, arguments.read, arguments.video(),
                                        std::bind_front(&terminal::ProgressBar::show, &bar));
  eval::Report report = eval::empty_report("camera", set);
  report.methods.push_back(eval::measure_camera_agreement(set));
  arguments.publish(report);
  return terminal::Exit::ok;
}

}  // namespace

void add_eval_camera(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalArguments>();
  auto command = eval.subcommand(
      "camera", "Measure how well videos' pulses follow the wearables': a manifest as for match");
  command.required("MANIFEST", arguments->manifests, "One data set, or several to pool");
  add_read_flags(command, arguments->read);
  add_camera_flag(command, "--camera", arguments->camera);
  command.text("--report", arguments->report, "Also write a self-contained HTML page");
  command.flag("--json", arguments->json, "Print one JSON object");
  command.runs([arguments] { return evaluate(*arguments); });
}

}  // namespace samepulse::cli
