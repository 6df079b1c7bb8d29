#pragma once

#include <string>

namespace samepulse {

/// Ends a set-up whose model or settings are wrong, by throwing `std::invalid_argument`. Firmware
/// has no exceptions, and links a way out of its own.
[[noreturn]] void refuse(const std::string& cause);

}  // namespace samepulse
