#pragma once

#include <string_view>

#include "io/request.hpp"

namespace samepulse::io {

/// Ends the refusal of a file that its own format's library could read.
inline constexpr std::string_view kReadInPython =
    "load it in Python, and give its samples to samepulse.Recording(values, rate_hz=...)";

/// Refuses, by its format's name, what was to be read as text and is something else. `start` is its
/// first bytes.
void refuse_other_formats(std::string_view start, const Request& request);

}  // namespace samepulse::io
