#pragma once

#include <stdexcept>

namespace samepulse::io {

/// Unreadable input or bad usage: exit code 2. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace samepulse::io
