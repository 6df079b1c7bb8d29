#pragma once

#include "core/guard/beat_template.hpp"
#include "eval/guard_protocols.hpp"

/// What `eval guard` measures and fits.
namespace samepulse::eval {

struct SessionSettings {
  guard::PaperSettings paper;
  std::optional<double> lead_s;
  /// Swaps and hand-overs of each recording.
  std::size_t strangers = 10;
  /// The curve of false locks against delay, which doubles the work.
  bool curve = false;
};

/// The guard as users meet it: false locks, swaps, hand-overs, and some harder attacks.
void measure_guard_sessions(const GuardPlan& plan, const SessionSettings& settings,
                            MethodReport& report);

/// Adds a note if some recordings are too short for their wearer to be swapped.
void note_short_recordings(const GuardSet& set, const SessionSettings& settings, Report& report);

/// PulseOblivion's protocol (its section IV-E). Each recording enrols from its first beats. Its
/// later windows are the owner's trials, and each is met by a window of a random stranger, from
/// which the template doesn't learn. Figures are means over recordings.
void measure_guard_windows(const GuardPlan& plan, const guard::PaperSettings& settings,
                           MethodReport& report);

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
