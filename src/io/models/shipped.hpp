#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>

#include "core/nn/model.hpp"

namespace samepulse::models {

/// The files of the project's models/ folder, built in as plain arrays.
std::span<const nn::Model> shipped_models();

inline const nn::Model& shipped(std::string_view kind) {
  const auto models = shipped_models();
  const auto found = std::ranges::find(models, kind, &nn::Model::kind);
  if (found == models.end()) throw std::invalid_argument("this build has no model of that kind");
  return *found;
}

}  // namespace samepulse::models
