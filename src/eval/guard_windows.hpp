#pragma once

#include "core/guard/beat_template.hpp"
#include "eval/trial_plan.hpp"

namespace samepulse::eval {

/// PulseOblivion's protocol (its section IV-E). Each recording enrols from its first beats. Its
/// later windows are the owner's trials, and each is met by a window of a random stranger, from
/// which the template doesn't learn. Figures are means over recordings.
void measure_guard_windows(const GuardPlan& plan, const guard::PaperSettings& settings,
                           MethodReport& report);

}  // namespace samepulse::eval
