#pragma once

#include "train/guard_waves.hpp"

namespace samepulse::lab {

/// Rows for `guard::HeartGate`'s scorer, in pairs: a heart's window, and then a machine's. Some
/// hearts are simulated, and all machines.
std::vector<float> heart_and_machine_pairs(const WavePicker& picker, const nn::Model& encoder,
                                           const TrainSettings& settings);

}  // namespace samepulse::lab
