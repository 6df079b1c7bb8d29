#pragma once

#include "eval/guard_sessions.hpp"

namespace samepulse::eval {

struct Calibration {
  models::ModelFile model;
  /// What was fitted, and on how much, for people.
  std::string summary;
};

/// Fits the default guard's thresholds to a data set: the quickest lock that keeps owners' locks as
/// a stranger to `false_locks_per_hour`, and the easiest way back after a hole that at most 5% of
/// strangers find. A threshold is made quicker or easier than the model's only if one more error
/// would still meet the limit. Throws `io::InputError` for a model or data that can't be fitted.
Calibration calibrate_guard(const GuardPlan& plan, const SessionSettings& settings,
                            double false_locks_per_hour);

}  // namespace samepulse::eval
