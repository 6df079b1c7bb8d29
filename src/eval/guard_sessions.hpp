#pragma once

#include "core/guard/beat_template.hpp"
#include "eval/guard_protocols.hpp"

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

}  // namespace samepulse::eval
