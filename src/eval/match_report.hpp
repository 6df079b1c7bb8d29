#pragma once

#include "eval/match_attempts.hpp"

namespace samepulse::eval {

inline constexpr double kNearRateBpm = 5;

/// For each trial, whether it is a stranger's within `kNearRateBpm` of the owner. Both heart rates
/// are read from wearables, since a camera's is less sure.
std::vector<bool> strangers_at_owners_rate(const MatchSet& set,
                                           const std::vector<MatchTrial>& trials);

/// Adds the figures, the rows for each person and the curves of whole attempts.
void report_attempts(const MatchPlan& plan, const std::vector<MatchTrial>& trials,
                     MethodReport& report);

/// Adds the figures of the whole flow to the last method's: a match, enrolment from its beats, and
/// then the guard.
void report_whole_flow(const MatchPlan& plan, const AttemptSettings& settings,
                       const std::vector<MatchTrial>& trials, Report& report);

}  // namespace samepulse::eval
