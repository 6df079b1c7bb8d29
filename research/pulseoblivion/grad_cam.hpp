#pragma once

#include <span>
#include <vector>

#include "core/nn/model.hpp"

namespace samepulse::pulseoblivion {

/// Grad-CAM (Selvaraju et al., ICCV 2017) of the autoencoder's encoder, at its input: only that
/// layer of a dense network is laid out in time. Each unit of the embedding plays a class. A
/// sample's heat is its value times the unit's gradient, where that is positive, summed over the
/// units.
std::vector<double> grad_cam(const nn::Model& model, std::span<const float> beat);

}  // namespace samepulse::pulseoblivion
