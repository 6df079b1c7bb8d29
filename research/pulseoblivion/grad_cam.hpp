#pragma once

#include <span>
#include <vector>

#include "core/nn/model.hpp"

namespace samepulse::oblivion {

/// Grad-CAM (Selvaraju et al., ICCV 2017) of the autoencoder's encoder, at its input: only that
/// layer of a dense network is laid out in time. Each unit of the code plays a class. A sample's
/// heat is its value times the unit's gradient, where that is positive, summed over the units.
std::vector<double> grad_cam(const nn::Model& model, std::span<const float> beat);

}  // namespace samepulse::oblivion
