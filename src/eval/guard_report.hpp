#pragma once

#include "eval/guard_suite.hpp"

/// What `eval guard` measures and fits.
namespace samepulse::eval {

/// The guard as users meet it, in the trials that the suite's settings pick.
void measure_guard_sessions(GuardSuite& suite, MethodReport& report);
/// Two of its parts.
void report_take_offs(GuardSuite& suite, Variant variant, MethodReport& report);
void add_threshold_curves(GuardSuite& suite, MethodReport& report);

/// Adds a note if some recordings are too short for their wearer to be swapped.
void note_short_recordings(const GuardSet& set, const SessionSettings& settings, Report& report);

/// PulseOblivion's protocol (its section IV-E). Each recording enrols from its first beats. Its
/// later windows are the owner's trials, and each is met by a window of a random stranger, from
/// which the template doesn't learn. Figures are means over recordings.
void measure_guard_windows(const GuardPlan& plan, const guard::PaperSettings& settings,
                           MethodReport& report);

struct Calibration {
  models::ModelFile model;
  /// The rates before and after, on people whom the thresholds were not fitted to.
  Group figures;
  /// For people: what was fitted, and on how much; and those rates.
  std::string summary;
  std::string changes;
};

/// Fits the default guard's thresholds to a data set: the quickest lock that keeps owners' locks as
/// a stranger to `false_locks_per_hour`, and the easiest way back after a hole that at most 5% of
/// strangers find. A threshold is made quicker or easier than the model's only if one more error
/// would still meet the limit. Throws `io::InputError` for a model or data that can't be fitted.
Calibration calibrate_guard(const GuardSuite& suite, double false_locks_per_hour);

}  // namespace samepulse::eval
