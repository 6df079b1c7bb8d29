#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "core/camera/picture.hpp"

namespace samepulse::ppgtransid {

/// Stand-ins for the dim light, the near camera and the far, moving camera of the paper's Study 2.
enum class Degradation { dimmed, cropped, shaken };

std::string_view name(Degradation degradation);
/// What it does to a picture, for the report.
std::string_view describe(Degradation degradation);

/// Degrades the pictures of one video, in order. A result is upright, and valid until the next.
std::function<camera::Picture(const camera::Picture&)> degrader(Degradation degradation,
                                                                std::uint64_t seed);

}  // namespace samepulse::ppgtransid
