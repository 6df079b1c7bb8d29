#pragma once

#include "eval/match_attempts.hpp"

namespace samepulse::eval {

/// Adds the figures of the whole flow to the last method's: a match, enrolment from its beats, and
/// then the guard.
void report_whole_flow(const MatchPlan& plan, const AttemptSettings& settings,
                       const std::vector<MatchTrial>& trials, Report& report);

}  // namespace samepulse::eval
