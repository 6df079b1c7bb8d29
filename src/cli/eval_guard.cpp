#include <fmt/format.h>

#include <cctype>
#include <filesystem>

#include "cli/eval_arguments.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "jobs/guard_evaluation.hpp"

namespace samepulse::cli {
namespace {

struct EvalGuardArguments : jobs::GuardEvaluation, EvalOutput {
  std::optional<std::string> list;
  std::optional<std::string> write_trial;
  std::optional<std::string> output;

  /// Beside the trial's own file.
  [[nodiscard]] std::string second_output() const {
    const std::filesystem::path path = output.value_or("");
    return path.parent_path() / (path.stem().string() + "-second" + path.extension().string());
  }

  /// Refuses what it can before any recording is read.
  void check_outputs() const {
    if (write_trial.has_value() != output.has_value())
      throw io::InputError("--write-trial ID and -o FILE go together");
    if (write_trial && (list || report || calibrate || json)) {
      throw io::InputError(
          "--write-trial measures nothing: leave out --list, --report, --calibrate and --json");
    }
    for (const auto& path : {report, list, output}) io::check_output(path, inputs());
  }
};

/// As one word of a shell's command, which is no flag.
std::string quoted_path(const std::string& path) {
  std::string word = path.starts_with('-') ? "./" : "";
  for (const char letter : path) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  const bool is_plain = std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '/' || letter == '.' || letter == '-' ||
           letter == '_';
  });
  return is_plain ? word : "'" + word + "'";
}

terminal::Exit write_trial(const EvalGuardArguments& arguments, const std::string& id,
                           const std::string& path) {
  eval::WrittenTrial trial = jobs::write_guard_trial(arguments, id);
  const auto add = [&](const std::string& flag, const std::string& value) {
    trial.flags.insert(trial.flags.end(), {flag, value});
  };
  if (!trial.second.empty()) {
    io::check_output(arguments.second_output(), arguments.inputs());
    io::write_file(arguments.second_output(), trial.second);
    add("--second", quoted_path(arguments.second_output()));
  }
  io::write_file(path, trial.recording);
  if (arguments.choice.method) add("--method", name(*arguments.choice.method));
  if (arguments.choice.model) add("--model", quoted_path(*arguments.choice.model));
  if (arguments.security) add("--security", arguments.security_word());
  trial.flags.insert(trial.flags.begin(), quoted_path(path));
  terminal::print_result(fmt::format("{}: {}. To replay it:\nsamepulse guard {}", id, trial.outcome,
                                     fmt::join(trial.flags, " ")));
  return terminal::Exit::ok;
}

terminal::Exit evaluate_guard(EvalGuardArguments& arguments) {
  arguments.check_outputs();
  if (arguments.write_trial && arguments.output)
    return write_trial(arguments, *arguments.write_trial, *arguments.output);
  arguments.sessions.curve = arguments.report.has_value();
  const auto [report, list] = jobs::evaluate_guard(arguments);
  arguments.publish(report);
  if (arguments.list) io::write_file(*arguments.list, list);
  return terminal::Exit::ok;
}

}  // namespace

void add_eval_guard(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalGuardArguments>();
  auto command = eval.subcommand("guard", "Measure the guard: a manifest of person,session,file");
  command.optional("MANIFEST", arguments->manifests, kManifestHelp);
  command.words("--take-offs", arguments->take_offs,
                "A table of person,file,off_s: clips in which the sensor is taken off");
  command.words("--second", arguments->pairs,
                "A match manifest of two devices on one wearer, each the other's second pulse");
  add_guard_evaluation_flags(command, *arguments);
  arguments->declare(command, *arguments);
  command.text("--list", arguments->list, "Also write each trial and its outcome, as CSV");
  command.text("--write-trial", arguments->write_trial,
               "Only write the trial of this id in the list, as a recording for `guard`");
  command.text("-o,--output", arguments->output, "With --write-trial: the file to write");
  command.runs([arguments] { return evaluate_guard(*arguments); });
}

}  // namespace samepulse::cli
