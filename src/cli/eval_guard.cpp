#include <fmt/format.h>

#include <cctype>
#include <filesystem>

#include "cli/eval_arguments.hpp"
#include "cli/terminal/progress_bar.hpp"
#include "eval/guard_report.hpp"
#include "eval/trial_list.hpp"
#include "io/input_error.hpp"
#include "io/output_file.hpp"

namespace samepulse::cli {
namespace {

struct EvalGuardArguments : EvalArguments {
  eval::SessionSettings sessions;
  std::optional<match::Security> security;
  std::vector<std::string> take_offs;
  std::vector<std::string> pairs;
  std::optional<std::string> trials;
  std::optional<std::string> list;
  std::optional<std::string> write_trial;
  std::optional<std::string> output;
  std::optional<std::string> calibrate;
  double false_locks_per_hour = 0.3;

  [[nodiscard]] std::vector<std::string> inputs() const {
    std::vector all = manifests;
    for (const auto* more : {&take_offs, &pairs}) all.insert(all.end(), more->begin(), more->end());
    return all;
  }

  [[nodiscard]] std::string security_word() const {
    for (const auto& [word, level] : security_words()) {
      if (level == security) return word;
    }
    return {};
  }

  /// Beside the trial's own file.
  [[nodiscard]] std::string second_output() const {
    const std::filesystem::path path = output.value_or("");
    return path.parent_path() / (path.stem().string() + "-second" + path.extension().string());
  }

  /// Refuses what it can before any recording is read.
  void check() const {
    if (inputs().empty()) throw io::InputError("give a MANIFEST, --take-offs or --second");
    if (write_trial.has_value() != output.has_value())
      throw io::InputError("--write-trial ID and -o FILE go together");
    if (write_trial && (list || report || calibrate || json)) {
      throw io::InputError(
          "--write-trial measures nothing: leave out --list, --report, --calibrate and --json");
    }
    if (calibrate && manifests.empty()) throw io::InputError("--calibrate needs a MANIFEST");
    if (calibrate && security.value_or(match::Security::standard) != match::Security::standard) {
      throw io::InputError(
          "--calibrate fits the standard level, and the others follow from it: leave out "
          "--security");
    }
    for (const auto& path : {report, calibrate, list, output}) io::check_output(path, inputs());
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

terminal::Exit write_trial(const EvalGuardArguments& arguments, const eval::GuardSuite& suite,
                           const std::string& id, const std::string& path) {
  eval::WrittenTrial trial = eval::write_trial(suite, id);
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

/// Of the wearers, or without them of whatever else there is.
eval::Report empty_report(const EvalGuardArguments& arguments, const eval::GuardData& data) {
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

terminal::Exit evaluate_guard(const EvalGuardArguments& arguments) {
  arguments.check();
  auto methods = arguments.load_models(models::Job::guard);
  eval::SessionSettings sessions = arguments.sessions;
  sessions.security = security_for(arguments.security, methods.front().method());
  sessions.curve = arguments.report.has_value();
  if (arguments.trials) sessions.topics = eval::named_topics(*arguments.trials);
  require_paper_for(sessions.paper, methods.back().method() == models::Method::paper);
  terminal::ProgressBar bar;
  const eval::Progress progress = std::bind_front(&terminal::ProgressBar::show, &bar);
  // The clips are of another sensor, so what the flags say of the user's files isn't true of them.
  io::ReadOptions clip_options;
  if (arguments.manifests.empty()) clip_options = arguments.read;
  clip_options.pulse_only = arguments.read.pulse_only;
  const eval::GuardData data{
      eval::load_guard_set(arguments.manifests, arguments.read, arguments.video(), progress),
      eval::load_take_offs(arguments.take_offs, clip_options, progress),
      eval::load_pairs(arguments.pairs, arguments.read, arguments.video(), progress)};
  sessions.topics = topics_for(data, sessions.topics);
  const auto plan_of = [&](const models::ModelSet& models) {
    return eval::GuardPlan{data.wearers, models, arguments.seed, progress};
  };
  if (arguments.write_trial && arguments.output) {
    return write_trial(arguments, {plan_of(methods.front()), data, sessions},
                       *arguments.write_trial, *arguments.output);
  }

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
  arguments.publish(report);
  if (arguments.list) io::write_file(*arguments.list, list);
  return terminal::Exit::ok;
}

}  // namespace

void add_eval_guard(terminal::Command eval) {
  const auto arguments = std::make_shared<EvalGuardArguments>();
  auto command = eval.subcommand("guard", "Measure the guard: a manifest of person,session,file");
  command.optional("MANIFEST", arguments->manifests, kManifestHelp);
  add_eval_flags(command, *arguments);
  add_pulse_only_flag(command, arguments->read);
  command.choice("--security", arguments->security, security_words(),
                 "The guard's level. Default: standard");
  command.words("--take-offs", arguments->take_offs,
                "A table of person,file,off_s: clips in which the sensor is taken off");
  command.words("--second", arguments->pairs,
                "A match manifest of two devices on one wearer, each the other's second pulse");
  command.text("--trials", arguments->trials,
               "Run only these, with commas: " + eval::topic_names());
  command.number(
      "--lead", arguments->sessions.lead_s, {30, 36'000},
      "Seconds of the wearer before a swap: 180, or 300-900 in recordings of 20 minutes");
  command.count("--strangers", arguments->sessions.strangers, {1, 1000},
                "Swaps and hand-overs for each recording");
  command.text("--list", arguments->list, "Also write each trial and its outcome, as CSV");
  command.text("--write-trial", arguments->write_trial,
               "Only write the trial of this id in the list, as a recording for `guard`");
  command.text("-o,--output", arguments->output, "With --write-trial: the file to write");
  command.text("--calibrate", arguments->calibrate,
               "Fit the thresholds to this sensor, write them as a model, and measure that");
  command.number("--false-locks", arguments->false_locks_per_hour, {0.001, 100},
                 "With --calibrate: how often in an hour an owner may be taken for a stranger");
  add_paper_flags(command, arguments->sessions.paper);
  command.runs([arguments] { return evaluate_guard(*arguments); });
}

}  // namespace samepulse::cli
