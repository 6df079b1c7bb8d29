#include "train/train.hpp"

#include <fmt/format.h>

#include "cli/terminal/progress_bar.hpp"
#include "io/input_error.hpp"
#include "io/models/model_set.hpp"
#include "io/output_file.hpp"
#include "train/folds.hpp"
#include "train/trainer.hpp"

namespace samepulse::lab {
namespace {

namespace fs = std::filesystem;
using models::Job;
using models::Method;

struct TrainArguments {
  Job job = Job::guard;
  Method method = Method::standard;
  std::vector<std::string> manifests;
  std::optional<std::string> output;
  std::size_t folds = 1;
  std::size_t seed = 1;
  std::size_t epochs = 0;
  std::size_t attempts = 0;
  std::vector<std::string> pulses;

  [[nodiscard]] std::string kind() const { return kind_of(job, method); }

  [[nodiscard]] std::string command() const {
    std::string text =
        fmt::format("samepulse-lab train {} {}", job == Job::guard ? "guard" : "match",
                    fmt::join(manifests, " "));
    for (const std::string& manifest : pulses) text += " --pulses " + manifest;
    text += fmt::format(" --method {} --seed {}", name(method), seed);
    if (epochs > 0) text += fmt::format(" --epochs {}", epochs);
    if (attempts > 0) text += fmt::format(" --attempts {}", attempts);
    if (folds > 1) text += fmt::format(" --folds {}", folds);
    return text;
  }
};

template <typename Recording>
std::string data_table(const eval::Dataset<Recording>& set, const People& allowed) {
  std::string table = "| Manifest | People | Recordings | Hours |\n|---|---|---|---|\n";
  for (std::size_t manifest = 0; manifest < set.manifests.size(); ++manifest) {
    std::set<std::size_t> people;
    std::size_t recordings = 0;
    double seconds = 0;
    for (const Recording& recording : set.recordings) {
      if (recording.manifest != manifest || !allowed[recording.person]) continue;
      people.insert(recording.person);
      ++recordings;
      seconds += worn(recording).duration_s();
    }
    table += fmt::format("| `{}` | {} | {} | {:.1f} |\n", set.manifests[manifest], people.size(),
                         recordings, seconds / 3600);
  }
  return table;
}

void write_model(const fs::path& path, const Trained& trained, const TrainArguments& arguments,
                 const std::string& data) {
  io::write_file(path, trained.content);
  const std::string card = path.string() + ".md";
  io::write_file(
      card,
      fmt::format(
          "# Model card: {}\n\nFormat version {}. Made by:\n\n```sh\n{}\n```\n\n## Data\n\n{}\n"
          "## Recipe\n\n{}\n\n## Threshold\n\n{}\n\n## Figures\n\n{} "
          "`samepulse eval` measures it on other people; docs/figures.md has those figures for the "
          "shipped models.\n",
          arguments.kind(), models::kFormatVersion, arguments.command(), data, trained.recipe,
          trained.threshold, trained.figures));
  terminal::print_result(fmt::format("Wrote {} and its card, {}", path.string(), card));
}

template <typename Recording, typename MakeTrainer>
void train_on(const eval::Dataset<Recording>& set, const TrainArguments& arguments,
              MakeTrainer make_trainer) {
  if (arguments.folds == 1) {
    const People everyone(set.people.size(), true);
    const Trained trained = make_trainer()(everyone);
    const fs::path output = arguments.output.value_or(".");
    write_model(fs::is_directory(output) ? output / (arguments.kind() + trained.extension) : output,
                trained, arguments, data_table(set, everyone));
    return;
  }
  Appearances appearances;
  for (const Recording& recording : set.recordings)
    appearances[set.name_of(recording)].insert(recording.manifest);
  const auto dealt = deal_folds(appearances, arguments.folds, arguments.seed);
  const Trainer trainer = make_trainer();
  std::vector<People> allowed(dealt.size());
  std::vector<Trained> trained;
  for (std::size_t i = 0; i < dealt.size(); ++i) {
    for (const eval::Person& person : set.people)
      allowed[i].push_back(std::ranges::count(dealt[i], person.name) == 0);
    terminal::print_message(fmt::format("Fold {} of {}", i + 1, dealt.size()));
    trained.push_back(trainer(allowed[i]));
  }
  // Written only now, so that an interrupted run leaves no old index over new models.
  const fs::path folder = arguments.output.value_or(arguments.kind() + "-folds");
  fs::create_directories(folder);
  std::vector<lab::Fold> index;
  for (std::size_t i = 0; i < dealt.size(); ++i) {
    index.push_back({fmt::format("fold-{}{}", i + 1, trained[i].extension), dealt[i]});
    write_model(folder / index.back().file, trained[i], arguments, data_table(set, allowed[i]));
  }
  lab::write_fold_index(folder, index);
}

void check_output(const TrainArguments& arguments) {
  if (arguments.folds == 1) {
    io::check_output(arguments.output, arguments.manifests);
  } else if (arguments.output && fs::exists(*arguments.output) &&
             !fs::is_directory(*arguments.output)) {
    throw io::InputError(fmt::format("{}: can't be written: no such folder", *arguments.output));
  }
}

terminal::Exit train(const TrainArguments& arguments) {
  check_output(arguments);
  terminal::ProgressBar bar;
  TrainSettings settings{arguments.seed, std::nullopt,
                         std::bind_front(&terminal::ProgressBar::show, &bar)};
  if (arguments.epochs > 0) settings.epochs = arguments.epochs;
  if (arguments.attempts > 0) settings.attempts = arguments.attempts;
  if (arguments.method == Method::paper && (settings.attempts || !arguments.pulses.empty())) {
    throw io::InputError("--pulses and --attempts need --method default");
  }
  if (arguments.job == Job::guard) {
    const auto set = eval::load_guard_set(arguments.manifests, {}, {}, settings.progress);
    const auto make =
        arguments.method == Method::paper ? guard_paper_trainer : guard_default_trainer;
    train_on(set, arguments, [&] { return make(set, settings); });
  } else {
    const auto set = eval::load_match_set(arguments.manifests, {}, {}, settings.progress);
    train_on(set, arguments, [&] {
      if (arguments.method == Method::paper) return match_paper_trainer(set, settings);
      return match_default_trainer(
          set, eval::load_guard_set(arguments.pulses, {}, {}, settings.progress), settings);
    });
  }
  return terminal::Exit::ok;
}

void add_job(terminal::Command command, Job job) {
  const auto arguments = std::make_shared<TrainArguments>();
  arguments->job = job;
  command.required("MANIFEST", arguments->manifests, "The data sets to train on");
  command.choice<Method, Method>("--method", arguments->method,
                                 {{"default", Method::standard}, {"paper", Method::paper}},
                                 "Ours, or the paper's as published");
  command.text("-o,--out,--output", arguments->output,
               "The model file, or a folder for it or for the folds");
  command.count("--folds", arguments->folds, {1, 100},
                "Write a model for each of this many folds of people, for eval --model");
  command.count("--seed", arguments->seed, {0, 1'000'000'000}, "Seeds the training and the folds");
  command.count("--epochs", arguments->epochs, {0, 100'000},
                "Epochs, or rounds of boosting; 0 is the recipe's own");
  if (job == Job::match) {
    command.texts("--pulses", arguments->pulses,
                  "A guard manifest, whose recordings are made into more pairs");
    command.count("--attempts", arguments->attempts, {0, 5'000'000},
                  "Attempts to learn from; 0 suits the amount of data");
  }
  command.runs([arguments] { return train(*arguments); });
}

}  // namespace

void add_train(terminal::Command program) {
  auto command = program.subcommand("train", "Train a model, and write its card beside it");
  add_job(command.subcommand("guard", "From manifests of person,session,file"), Job::guard);
  add_job(command.subcommand("match", "From manifests of person,session,token,wearable,offset"),
          Job::match);
}

}  // namespace samepulse::lab
