#pragma once

#include <vector>

#include "core/match/pulse_phase.hpp"

namespace samepulse::match {

inline constexpr std::size_t kShapeFeatures = 26;

/// Appends each side's usual beat, how its beats differ from that, and how much of both the two
/// sides share. Mains may wander as a heart does, but a lamp keeps one of a few shapes, in both
/// views alike. A sensor's hiss and baseline are left out: they tell only which sensor it is.
void describe_shapes(const PulsePhase& clear, const PulsePhase& noisy,
                     std::vector<float>& features);

}  // namespace samepulse::match
