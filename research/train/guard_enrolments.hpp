#pragma once

#include "train/guard_waves.hpp"

namespace samepulse::lab {

/// What the scorer of enrolments learns from: rows of `guard::EnrolmentFeatures`, in pairs. In the
/// first a stranger from the same manifest gives a part of the enrolment, and all that follows it.
/// In the second the wearer gives both. `model` needs an encoder and the gate's scorer.
std::vector<float> enrolment_pairs(const WavePicker& picker, const nn::Model& model,
                                   const TrainSettings& settings);

}  // namespace samepulse::lab
