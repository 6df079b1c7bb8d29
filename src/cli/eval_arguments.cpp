#include "cli/eval_arguments.hpp"

#include <mutex>
#include <set>

#include "io/output_file.hpp"

namespace samepulse::cli {

std::vector<models::ModelSet> EvalArguments::load_models(models::Job job) const {
  io::check_output(report, manifests);
  std::vector<models::ModelSet> sets;
  sets.push_back(choice.load(job));
  if (!choice.method && !choice.model) sets.emplace_back(job, models::Method::paper, std::nullopt);
  return sets;
}

video::VideoOptions EvalArguments::video() const {
  struct Said {
    std::mutex mutex;
    std::set<std::string> notes;
  };
  const auto say_once = [said = std::make_shared<Said>()](const std::string& note) {
    const std::lock_guard lock(said->mutex);
    if (said->notes.insert(note).second) terminal::print_message(note);
  };
  return {.method = camera, .note = say_once};
}

void EvalArguments::publish(const eval::Report& results) const {
  terminal::print_result(json ? to_json(results) : to_text(results));
  if (report) io::write_file(*report, to_html(results));
}

void add_eval_flags(terminal::Command command, EvalArguments& arguments) {
  add_method_flags(command, arguments.choice);
  add_read_flags(command, arguments.read);
  add_camera_flag(command, "--camera", arguments.camera);
  command.count("--seed", arguments.seed, {0, 1'000'000'000}, "Seeds the trials");
  command.text("--report", arguments.report, "Also write a self-contained HTML page");
  command.flag("--json", arguments.json, "Print one JSON object");
}

}  // namespace samepulse::cli
