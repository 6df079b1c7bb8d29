#pragma once

#include <functional>

#include "eval/guard_scenarios.hpp"
#include "eval/trial_plan.hpp"

/// Runs the guard's trials over a whole data set. Every method meets the same trials.
namespace samepulse::eval {

using MakeRecogniser = std::function<std::unique_ptr<guard::Recogniser>(const nn::Model&)>;

struct Trial {
  /// Into the data set's recordings, and its people.
  std::size_t recording = 0;
  std::size_t person = 0;
  std::optional<std::size_t> other_recording{};
  std::optional<std::size_t> stranger{};
  /// Nothing if it could not be built.
  std::optional<Scene> scene{};

  Stories stories{};
  /// Of a whole recording.
  Followed followed{};
  Outcome outcome{.is_built = false};
};
using Trials = std::vector<Trial>;

/// One method on one data set. A recording that has a partner is played beside it.
struct GuardRun {
  const GuardPlan& plan;
  MakeRecogniser make;
  /// How long the wearer plays before a splice, if not the usual.
  std::optional<double> lead_s;
  std::optional<Duty> duty{};
  /// Clips of take-offs, for hand-overs.
  std::span<const GuardRecording> clips{};
  std::function<std::unique_ptr<match::Matcher>()> make_matcher{};

  /// `count` for each recording that has a stranger if it needs one, not yet played.
  [[nodiscard]] Trials plan_trials(Scenario scenario, std::size_t count) const;
  void play_trial(Scenario scenario, Trial& trial, const Tap& tap = {}) const;
  /// Both, on all cores.
  [[nodiscard]] Trials trials(Scenario scenario, std::size_t count, const std::string& step) const;
  /// One for each recording.
  [[nodiscard]] std::vector<Followed> follow_all(const std::string& step) const;
};

}  // namespace samepulse::eval
