#pragma once

#include <string_view>

namespace samepulse {

/// Ends a set-up whose model or settings are wrong, by throwing `std::invalid_argument`. Firmware
/// has no exceptions, and links a way out of its own.
[[noreturn]] void refuse(std::string_view cause);
/// The same, for the fault of a model's tensor.
[[noreturn]] void refuse_tensor(std::string_view name, std::string_view fault);

}  // namespace samepulse
