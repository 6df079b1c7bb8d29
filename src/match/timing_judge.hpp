#pragma once

#include <array>

#include "match/timing_features.hpp"

namespace samepulse::match {

inline constexpr std::array kTimingLooksS{6.0,  7.0,  8.5,  10.0, 12.0,
                                          14.5, 17.5, 21.0, 25.0, kAttemptS};

}  // namespace samepulse::match
