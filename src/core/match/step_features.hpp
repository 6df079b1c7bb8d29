#pragma once

#include <array>

#include "core/match/delay_check.hpp"
#include "core/match/timing_features.hpp"

namespace samepulse::match {

using StepFeatures = std::array<float, 15>;

/// Whether the pulses line up where a wearable may be, and no better whole beats apart.
bool may_be_in_step(const Comparison& comparison);

/// What tells an owner from a relay: the leads, the lag, and how far each side can be trusted.
/// Unlike the timing features, these know which side is the token.
StepFeatures step_features(const Comparison& comparison, const Lead& lead);

}  // namespace samepulse::match
