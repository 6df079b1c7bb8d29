#include "cli/commands.hpp"
#include "cli/eval_arguments.hpp"
#include "io/output_file.hpp"
#include "jobs/match_evaluation.hpp"

namespace samepulse::cli {
namespace {

template <typename Settings>
struct EvalArguments : Settings, EvalOutput {
  terminal::Exit run(eval::Report (*evaluate)(const Settings&)) const {
    io::check_output(report, this->manifests);
    publish(evaluate(*this));
    return terminal::Exit::ok;
  }
};

void add_eval_match(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalArguments<jobs::MatchEvaluation>>();
  auto command = eval.subcommand(
      "match", "Measure the match: a manifest of person,session,token,wearable,offset");
  command.required("MANIFEST", arguments->manifests, kManifestHelp);
  add_match_evaluation_flags(command, *arguments);
  arguments->declare(command, *arguments);
  command.runs([arguments] { return arguments->run(jobs::evaluate_match); });
}

void add_eval_camera(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalArguments<jobs::Evaluation>>();
  auto command = eval.subcommand(
      "camera", "Measure how well videos' pulses follow the wearables': a manifest as for match");
  command.required("MANIFEST", arguments->manifests, kManifestHelp);
  add_camera_evaluation_flags(command, *arguments);
  arguments->declare(command, *arguments);
  command.runs([arguments] { return arguments->run(jobs::evaluate_camera); });
}

}  // namespace

void add_eval(terminal::Command program) {
  const auto eval = program.subcommand("eval", "Measure error rates on a data set");
  add_eval_guard(eval);
  add_eval_match(eval);
  add_eval_camera(eval);
}

}  // namespace samepulse::cli
