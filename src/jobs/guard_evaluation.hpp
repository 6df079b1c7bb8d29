#pragma once

#include "eval/trial_list.hpp"
#include "jobs/evaluation.hpp"

namespace samepulse::jobs {

struct GuardEvaluation : Evaluation {
  eval::SessionSettings sessions;
  std::optional<match::Security> security;
  std::vector<std::string> take_offs;
  /// Match manifests of two devices on one wearer.
  std::vector<std::string> pairs;
  std::optional<std::string> trials;
  std::optional<std::string> calibrate;
  double false_locks_per_hour = 0.3;

  /// Every manifest and table.
  [[nodiscard]] std::vector<std::string> inputs() const;
  [[nodiscard]] std::string security_word() const;
};

void add_guard_evaluation_flags(auto& form, GuardEvaluation& settings) {
  add_evaluation_flags(form, settings);
  add_pulse_only_flag(form, settings.read);
  form.choice("--security", settings.security, security_words(),
              "The guard's level. Default: standard");
  form.text("--trials", settings.trials, "Run only these, with commas: " + eval::topic_names());
  form.number("--lead", settings.sessions.lead_s, {30, 36'000},
              "Seconds of the wearer before a swap: 180, or 300-900 in recordings of 20 minutes");
  form.count("--strangers", settings.sessions.strangers, {1, 1000},
             "Swaps and hand-overs for each recording");
  form.text("--calibrate", settings.calibrate,
            "Fit the thresholds to this sensor, write them as a model, and measure that");
  form.number("--false-locks", settings.false_locks_per_hour, {0.001, 100},
              "With --calibrate: how often in an hour an owner may be taken for a stranger");
  add_paper_flags(form, settings.sessions.paper);
}

struct Findings {
  eval::Report report;
  /// CSV, with a row for each of the guard's trials.
  std::string list{};
};

/// Both throw `io::InputError`.
Findings evaluate_guard(const GuardEvaluation& arguments);
eval::WrittenTrial write_guard_trial(const GuardEvaluation& arguments, const std::string& id);

}  // namespace samepulse::jobs
