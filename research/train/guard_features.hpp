#pragma once

#include "train/guard_waves.hpp"

namespace samepulse::lab {

/// What the default guard's scorer learns from: rows of `guard::Features`, in pairs. Each pair
/// shows one state of a wearer's template a later window of the wearer, and then a stranger's of
/// like quality from the same manifest, so that only the pulse tells the two apart. `encoder` needs
/// no scorer. The result is empty when no wave has a stranger.
std::vector<float> feature_pairs(const WavePicker& picker, const nn::Model& encoder,
                                 const TrainSettings& settings);

}  // namespace samepulse::lab
