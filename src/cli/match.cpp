#include "jobs/match.hpp"

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/json_line.hpp"

namespace samepulse::cli {
namespace {

using jobs::MatchOutcome;

struct MatchArguments : jobs::MatchSettings {
  std::string token;
  std::vector<std::string> wearables;
  bool json = false;
};

void print(const std::string& wearable, const MatchOutcome& outcome, bool json) {
  const match::Result& result = outcome.result;
  const std::string decision(name(result.decision()));
  terminal::print_result(json
                             ? json_line({{"wearable", wearable},
                                          {"decision", decision},
                                          {"reason", outcome.reason},
                                          {"code", std::string(code(result.reason))},
                                          {"after_s", rounded(result.after_s)},
                                          {"score", rounded(result.score)}})
                             : fmt::format("{}: {} after {:.1f} s, score {:.1f}: {}", wearable,
                                           decision, result.after_s, result.score, outcome.reason));
}

terminal::Exit run_match(const MatchArguments& arguments) {
  std::vector<eval::Input> wearables;
  std::ranges::transform(arguments.wearables, std::back_inserter(wearables), eval::file_input);
  const auto outcomes = jobs::run_match(eval::file_input(arguments.token), wearables, arguments,
                                        terminal::print_message);
  for (std::size_t i = 0; i < outcomes.size(); ++i)
    print(arguments.wearables[i], outcomes[i], arguments.json);
  const auto any = [&](match::Decision decision) {
    return std::ranges::any_of(outcomes, [&](const MatchOutcome& outcome) {
      return outcome.result.decision() == decision;
    });
  };
  if (any(match::Decision::reject)) return terminal::Exit::refused;
  return any(match::Decision::retry) ? terminal::Exit::undecided : terminal::Exit::ok;
}

}  // namespace

void add_match(terminal::Command program) {
  const auto arguments = std::make_shared<MatchArguments>();
  auto command =
      program.subcommand("match", "Decide whether each wearable feels the token's pulse");
  command.required("TOKEN", arguments->token, "A video of the owner, or a trusted recording");
  command.required("WEARABLE", arguments->wearables, "Recordings made at the same time");
  add_match_flags(command, *arguments);
  command.flag("--json", arguments->json, "Print a JSON object for each wearable");
  command.runs([arguments] { return run_match(*arguments); });
}

}  // namespace samepulse::cli
