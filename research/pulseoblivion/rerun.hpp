#pragma once

#include "reproduce/results.hpp"

/// Every system and experiment of the PulseOblivion paper.
namespace samepulse::pulseoblivion {

reproduce::Results rerun(const reproduce::Run& run);

}  // namespace samepulse::pulseoblivion
