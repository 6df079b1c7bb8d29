#pragma once

#include <samepulse/samepulse.h>

#include <optional>

namespace samepulse::api {

/// A caller's options of that size over the defaults, if they are all in range. Null is the
/// defaults.
std::optional<samepulse_options> checked_options(const samepulse_options* given, std::size_t size);

}  // namespace samepulse::api
