#include "cli/eval_arguments.hpp"

#include "io/output_file.hpp"

namespace samepulse::cli {

void EvalOutput::declare(terminal::Command command, jobs::Evaluation& evaluation) {
  command.text("--report", report, "Also write a self-contained HTML page");
  command.flag("--json", json, "Print one JSON object");
  evaluation.progress = std::bind_front(&terminal::ProgressBar::show, &bar);
  evaluation.note = terminal::print_message;
}

void EvalOutput::publish(const eval::Report& results) const {
  terminal::print_result(json ? to_json(results) : to_text(results));
  if (report) io::write_file(*report, to_html(results));
}

}  // namespace samepulse::cli
