#pragma once

#include "eval/match_attempts.hpp"
#include "jobs/evaluation.hpp"

namespace samepulse::jobs {

struct MatchEvaluation : Evaluation {
  std::optional<match::Security> security;
  eval::AttemptSettings attempts;
  std::optional<std::string> calibrate;
  std::optional<std::string> guard_model;
};

void add_match_evaluation_flags(auto& form, MatchEvaluation& settings) {
  add_evaluation_flags(form, settings);
  add_security_flag(form, settings.security);
  form.count("--strangers", settings.attempts.strangers, {0, 10'000'000},
             "The fewest strangers' attempts for each manifest");
  form.number("--every", settings.attempts.every_s, {0.5, 3600},
              "Seconds between owners' attempts. Default: 6");
  form.text("--guard-model", settings.guard_model,
            "The guard's model that enrols after a match. Default: the shipped one");
  form.text("--calibrate", settings.calibrate,
            "Fit the thresholds to this sensor, and write them as a model for --model");
}

void add_camera_evaluation_flags(auto& form, Evaluation& settings) {
  add_read_flags(form, settings.read);
  add_camera_flag(form, "--camera", settings.camera);
}

/// Both throw `io::InputError`.
eval::Report evaluate_match(const MatchEvaluation& arguments);
/// How well videos' pulses follow the wearables'.
eval::Report evaluate_camera(const Evaluation& arguments);

}  // namespace samepulse::jobs
