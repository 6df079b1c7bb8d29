#pragma once

#include "reproduce/steps.hpp"
#include "train/stopping.hpp"

/// What a report says of how its networks were trained.
namespace samepulse::reproduce {

/// To keep in the network's step, since a run may be finished on another device.
Numbers note_training(const lab::Fit& fit, lab::Stopping stopping, const std::string& device);

/// "BIDMC: 50 trainings on a GPU, ...", from the steps that hold such notes.
std::string describe_trainings(const std::string& name, const std::vector<Numbers>& steps);

}  // namespace samepulse::reproduce
