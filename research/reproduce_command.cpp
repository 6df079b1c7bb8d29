#include "reproduce_command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal/progress_bar.hpp"
#include "io/input_error.hpp"
#include "io/module.hpp"
#include "io/output_file.hpp"
#include "ppgtransid/rerun.hpp"
#include "pulseoblivion/rerun.hpp"
#include "reproduce/results.hpp"

namespace samepulse::lab {
namespace {

namespace fs = std::filesystem;
using reproduce::Size;

constexpr std::size_t kMostSplits = 1000;

struct Paper {
  std::string name;
  std::string help;
  reproduce::Results (*rerun)(const reproduce::Run&);
};

std::vector<Paper> papers() {
  return {
      {"pulseoblivion", "The guard's paper, on manifests of person,session,file",
       pulseoblivion::rerun},
      {"ppgtransid", "The match's paper, on manifests of person,session,token,wearable",
       ppgtransid::rerun},
  };
}

/// The report's command may be pasted into a shell.
std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char letter : text)
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

/// The program, and the modules that read video and MATLAB for it. Camera weights need no part in
/// it, since only the published ones load.
std::string digest_of_build() {
  const fs::path program = fs::canonical("/proc/self/exe");
  std::string digests = reproduce::digest_of_file(program);
  for (const char* module : {"samepulse_video_backend", "samepulse_matlab"}) {
    if (fs::exists(io::module_path(module)))
      digests += reproduce::digest_of_file(io::module_path(module));
  }
  return reproduce::digest_of(digests);
}

struct ReproduceArguments {
  Paper paper;
  std::optional<std::string> data{};
  std::vector<std::string> manifests{};
  std::string output{};
  bool quick = false;
  std::optional<Size> chosen_size{};
  std::size_t seed = 1;
  std::vector<std::string> only{};
  bool paper_only = false;
  std::size_t splits = 0;

  [[nodiscard]] Size size() const { return chosen_size.value_or(quick ? Size::quick : Size::full); }

  [[nodiscard]] std::string command() const {
    std::string text = "samepulse-lab reproduce " + paper.name;
    if (data) text += " --data " + shell_word(*data);
    for (const std::string& manifest : manifests) text += " --manifest " + shell_word(manifest);
    for (const std::string& key : only) text += " --only " + shell_word(key);
    if (paper_only) text += " --paper-only";
    if (splits > 0) text += fmt::format(" --splits {}", splits);
    return fmt::format("{} --out {} --size {} --seed {}", text, shell_word(output), name(size()),
                       seed);
  }

  void check() const {
    if (quick && size() != Size::quick) throw io::InputError("give --quick or --size, not both");
    if (!data && manifests.empty())
      throw io::InputError("give --data with a folder of data sets, or --manifest with your own");
    std::error_code ignored;
    if (data && !fs::is_directory(*data, ignored))
      throw io::InputError(*data + ": --data needs a folder; --manifest takes a manifest");
    if (output.empty()) throw io::InputError("--out needs a folder's name");
  }
};

/// Takes out what the flags, or the data, left empty.
void prune(reproduce::Results& results, const ReproduceArguments& arguments) {
  if (arguments.paper_only) {
    for (reproduce::Exhibit& exhibit : results.exhibits) {
      std::erase_if(exhibit.rows, [](const reproduce::Row& row) {
        return row.printed.empty() && row.paper.empty();
      });
    }
    results.not_rerun.emplace_back("The default method, which --paper-only leaves out.");
  }
  if (!arguments.only.empty()) {
    results.not_rerun.push_back(
        fmt::format("Every exhibit but those of --only: {}.", fmt::join(arguments.only, ", ")));
  }
  std::erase_if(results.exhibits, [](const reproduce::Exhibit& exhibit) {
    return exhibit.rows.empty() && exhibit.charts.empty();
  });
}

terminal::Exit rerun(const ReproduceArguments& arguments) {
  arguments.check();
  const fs::path folder = arguments.output;
  // Another build may compute a step differently, so each has a store of its own.
  const reproduce::Steps steps(folder / "steps" / digest_of_build(),
                               fmt::format("{} {}", arguments.paper.name, arguments.seed));
  const std::string page = (folder / "report.html").string();
  const std::string figures = (folder / "results.json").string();
  io::check_output(page, arguments.manifests);
  io::check_output(figures, arguments.manifests);

  terminal::ProgressBar bar;
  reproduce::Results results =
      arguments.paper.rerun({arguments.size(), arguments.seed, arguments.data, arguments.manifests,
                             std::bind_front(&terminal::ProgressBar::show, &bar), steps,
                             !arguments.paper_only, arguments.only, arguments.splits});
  prune(results, arguments);
  const reproduce::Provenance provenance{arguments.command(), arguments.size(), arguments.seed};
  io::write_file(figures, to_json(results, provenance));
  io::write_file(page, to_html(results, provenance));
  for (const std::string& warning : warnings(results, arguments.size()))
    terminal::print_message(warning);
  terminal::print_result(fmt::format("Wrote {} and {}", page, figures));
  return terminal::Exit::ok;
}

void add_paper(terminal::Command command, const Paper& paper) {
  const auto arguments = std::make_shared<ReproduceArguments>(ReproduceArguments{paper});
  command.text("--data", arguments->data, "The folder that holds the public data sets");
  command.texts("--manifest", arguments->manifests,
                "A data set of your own, to put in the same tables; may be repeated");
  command.required("-o,--out", arguments->output,
                   "A folder for report.html, results.json and the steps to resume from");
  command.flag("--quick", arguments->quick, "Every system at a small size, in a few minutes");
  command.choice("--size", arguments->chosen_size, reproduce::size_words(),
                 "full is the default; paper has the paper's own sizes, and wants a GPU");
  command.texts("--only", arguments->only,
                "One table or figure, by its key, such as table_2; may be repeated");
  command.flag("--paper-only", arguments->paper_only, "Leave out samepulse's default method");
  if (paper.name == "pulseoblivion") {
    command.count(
        "--splits", arguments->splits, {2, kMostSplits},
        "Splits of the people, in place of the size's; a later run with more reuses them");
  }
  command.count("--seed", arguments->seed, {0, 1'000'000'000}, "Seeds every split and training");
  command.runs([arguments] { return rerun(*arguments); });
}

}  // namespace

void add_reproduce(terminal::Command program) {
  auto command = program.subcommand("reproduce", "Rerun a paper's experiments, and write a report");
  for (const Paper& paper : papers()) add_paper(command.subcommand(paper.name, paper.help), paper);
}

}  // namespace samepulse::lab
