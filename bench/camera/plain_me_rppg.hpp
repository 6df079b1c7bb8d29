#pragma once

#include <functional>

#include "core/camera/crop.hpp"
#include "core/nn/model.hpp"

namespace samepulse::bench {

/// ME-rPPG as one would first write it in Eigen, with each convolution as one matrix product. It is
/// what the tuned network is timed against. The function takes a crop and gives its value.
std::function<float(const camera::Crop&)> plain_me_rppg(const nn::Model& weights);

}  // namespace samepulse::bench
