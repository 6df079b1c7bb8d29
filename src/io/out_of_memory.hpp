#pragma once

#include <new>
#include <string>

#include "io/input_error.hpp"

namespace samepulse::io {

/// Runs `work` on a file, and names that file if memory runs out.
template <typename Work>
auto naming_memory(const std::string& name, const Work& work) try {
  return work();
} catch (const std::bad_alloc&) {
  throw InputError(name + ": is too large for the memory at hand: split it into shorter files");
}

}  // namespace samepulse::io
