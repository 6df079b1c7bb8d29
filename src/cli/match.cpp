#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/json_line.hpp"
#include "cli/match_sources.hpp"
#include "core/match/methods.hpp"
#include "eval/inputs.hpp"

namespace samepulse::cli {
namespace {

struct MatchArguments {
  std::string token;
  std::vector<std::string> wearables;
  io::ReadOptions token_read;
  io::ReadOptions read;
  video::CameraMethod camera = video::CameraMethod::automatic;
  MatchTiming timing;
  MethodChoice choice;
  std::optional<match::Security> security;
  bool json = false;
};

/// A damaged file gets no verdict, even when the damage lies past what the attempt needed.
void read_to_end(const std::string& path, io::Source& source) {
  if (video::is_video(path)) return;
  while (source.next()) {
  }
}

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
  const auto models = arguments.choice.load(models::Job::match);
  const auto matcher =
      match::make_matcher(models.only(), security_for(arguments.security, models.method()));
  MatchTiming timing = arguments.timing;
  timing.token_is_video = video::is_video(arguments.token);
  const auto token =
      eval::open_input(arguments.token, arguments.token_read,
                       {arguments.camera, timing.start_s.value_or(0), terminal::print_message});
  std::vector<std::unique_ptr<io::Source>> owned;
  std::vector<io::Source*> wearables;
  for (const std::string& path : arguments.wearables) {
    owned.push_back(eval::open_input(path, arguments.read));
    wearables.push_back(owned.back().get());
  }

  const models::ModelSet guard(models::Job::guard, models.method(), {});
  const auto outcomes = match_sources({*matcher, guard.only()}, *token, wearables, timing);
  read_to_end(arguments.token, *token);
  for (std::size_t i = 0; i < wearables.size(); ++i)
    read_to_end(arguments.wearables[i], *wearables[i]);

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
  command.number("--start", arguments->timing.start_s, {0, 1e9},
                 "Start this many seconds into the token");
  command.number("--offset", arguments->timing.offset_s, {-1e11, 1e11},
                 "Seconds to add to the wearables' times");
  add_method_flags(command, arguments->choice);
  add_security_flag(command, arguments->security);
  add_camera_flag(command, "--camera", arguments->camera);
  add_read_flags(command, arguments->read);
  add_read_flags(command, arguments->token_read, "--token-");
  command.flag("--json", arguments->json, "Print a JSON object for each wearable");
  command.runs([arguments] { return run_match(*arguments); });
}

}  // namespace samepulse::cli
