#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/input_error.hpp"

namespace samepulse::io {

/// Refuses, before any work is done, an output that can't be written or that would replace an
/// input.
inline void check_output(const std::optional<std::string>& output,
                         const std::vector<std::string>& inputs) {
  if (!output) return;
  std::error_code ignored;
  if (!std::filesystem::is_directory(std::filesystem::absolute(*output).parent_path(), ignored)) {
    throw InputError(*output + ": can't be written: its folder doesn't exist");
  }
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(input, *output, ignored))
      throw InputError(*output + ": the output would replace an input");
  }
}

}  // namespace samepulse::io
