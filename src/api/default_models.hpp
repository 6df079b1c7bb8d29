#pragma once

#include "core/nn/model.hpp"

/// Defined in a source that embed_models.cmake writes.
namespace samepulse::api {

extern const nn::Model kGuardModel;
extern const nn::Model kMatchModel;

}  // namespace samepulse::api
