#pragma once

#include <array>
#include <cstddef>

namespace samepulse::guard {

inline constexpr std::size_t kCodeSize = 32;
using Code = std::array<float, kCodeSize>;

/// What the encoder makes of about 6 s of signal.
struct Glimpse {
  /// Of length 1. One person's codes point the same way.
  Code code{};
  /// How far the code can be relied on: near 0 for noise, and near 1 for a clean fingertip.
  float quality = 0;
  /// The RMS of the band-passed signal, in the sensor's units.
  float size = 0;
};

}  // namespace samepulse::guard
