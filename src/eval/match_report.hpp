#pragma once

#include "eval/match_attempts.hpp"

namespace samepulse::eval {

/// Adds the figures, the rows for each person and the curves of whole attempts.
void report_attempts(const MatchPlan& plan, const std::vector<MatchTrial>& trials,
                     MethodReport& report);

}  // namespace samepulse::eval
