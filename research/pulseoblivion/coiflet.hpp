#pragma once

#include <span>
#include <vector>

namespace samepulse::pulseoblivion {

/// The discrete wavelet transform with the six-tap coiflet, as PyWavelets' `wavedec(x, "coif1")`
/// gives it: mirrored ends, as many levels as fit, the approximation and then the details from
/// coarse to fine.
std::vector<float> coiflet_transform(std::span<const double> values);

}  // namespace samepulse::pulseoblivion
