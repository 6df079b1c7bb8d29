#pragma once

#include "eval/dataset.hpp"
#include "eval/report.hpp"

namespace samepulse::eval {

/// How well a camera's pulse follows a contact sensor's. Both are filtered to 0.7-3 Hz with no
/// shift of phase, and cut into windows of 6 s, one every 2 s. A window's figure is its best
/// correlation at a lag within 0.25 s. Windows in which the camera has a hole count as 0.
MethodReport measure_camera_agreement(const MatchSet& set);

}  // namespace samepulse::eval
