#pragma once

#include "train/guard_waves.hpp"

namespace samepulse::lab {

/// What the scorer of blends learns from: rows of the encoder's summaries, in pairs. The first of
/// each is two people's signal added, at about the same size, and the second is one person's.
std::vector<float> blend_pairs(const WavePicker& picker, const nn::Model& encoder,
                               const TrainSettings& settings);

/// What the scorer of fades learns from: rows of `guard::FadeFeatures`, in pairs. In the first a
/// stranger from the same manifest has been faded in, and the second is of a wearer alone. `model`
/// needs an encoder, and the scorers of a pulse and of blends.
std::vector<float> fade_pairs(const WavePicker& picker, const nn::Model& model,
                              const TrainSettings& settings);

}  // namespace samepulse::lab
