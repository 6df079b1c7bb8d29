#pragma once

#include <map>
#include <string>

namespace samepulse::camera {

/// For each role that a network asks for, the tensor's name in the published file.
using TensorNames = std::map<std::string, std::string>;

TensorNames me_rppg_tensor_names();
TensorNames tn_rppg_tensor_names();

}  // namespace samepulse::camera
