#pragma once

#include "cli/terminal/command_line.hpp"
#include "cli/terminal/progress_bar.hpp"
#include "jobs/evaluation.hpp"

/// What the subcommands of `eval` share.
namespace samepulse::cli {

inline constexpr auto kManifestHelp = "One data set, or several to pool";

struct EvalOutput {
  std::optional<std::string> report;
  bool json = false;
  terminal::ProgressBar bar;

  /// Declares its flags, and shows the evaluation's progress and notes.
  void declare(terminal::Command command, jobs::Evaluation& evaluation);
  /// Prints the report, and writes its page.
  void publish(const eval::Report& results) const;
};

void add_eval_guard(terminal::Command eval);

}  // namespace samepulse::cli
