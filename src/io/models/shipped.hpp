#pragma once

#include "core/nn/model.hpp"

namespace samepulse::models {

/// One of the files of the project's models/ folder, which are built in.
const nn::Model& shipped(std::string_view kind);

}  // namespace samepulse::models
