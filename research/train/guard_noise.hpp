#pragma once

#include "train/guard_waves.hpp"

namespace samepulse::lab {

/// What the scorer of a pulse learns from: rows of the encoder's summaries, in pairs. The first of
/// each is real signal in which `signal::PulseCheck` finds a pulse. The second is simulated noise,
/// or real signal in which neither that check nor the encoder finds anything. Throws
/// `io::InputError` if there is no pulse.
std::vector<float> pulse_and_noise_pairs(const WavePicker& picker, const nn::Model& encoder,
                                         const TrainSettings& settings);

}  // namespace samepulse::lab
