#pragma once

#include "cli/flags.hpp"
#include "eval/report.hpp"

/// What the subcommands of `eval` share.
namespace samepulse::cli {

inline constexpr auto kManifestHelp = "One data set, or several to pool";

struct EvalArguments {
  std::vector<std::string> manifests;
  MethodChoice choice;
  io::ReadOptions read;
  video::CameraMethod camera = video::CameraMethod::automatic;
  std::size_t seed = 1;
  std::optional<std::string> report;
  bool json = false;

  /// The method or model that was named, or else every shipped method.
  [[nodiscard]] std::vector<models::ModelSet> load_models(models::Job job) const;
  /// Its note is printed once, however many videos there are.
  [[nodiscard]] video::VideoOptions video() const;
  /// Prints the report, and writes its page.
  void publish(const eval::Report& results) const;
};

/// All but the manifests.
void add_eval_flags(terminal::Command command, EvalArguments& arguments);

void add_eval_guard(terminal::Command eval);

}  // namespace samepulse::cli
