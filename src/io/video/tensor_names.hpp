#pragma once

#include <map>
#include <string>

namespace samepulse::video {

/// For each role that `camera::MeRppg` asks for, the tensor's name in the published ONNX file.
std::map<std::string, std::string> me_rppg_tensor_names();

}  // namespace samepulse::video
