#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "core/match/result.hpp"

namespace samepulse::match {

/// What a phone tells a wearable of the match that it ran for it. Times are on the wearable's
/// clock.
struct Verdict {
  /// It fits in the 20 bytes that every Bluetooth LE link carries in one write.
  using Bytes = std::array<std::uint8_t, 18>;

  Result result{};
  /// Of the attempt, which it names.
  double start_s = 0;
  /// The beats that an accept rests on.
  Interval matched{};

  /// To the millisecond, but for the start, which is exact.
  [[nodiscard]] Bytes bytes() const;
  /// Nothing if it is of another length or version, or couldn't have been made by `bytes`.
  static std::optional<Verdict> of(std::span<const std::uint8_t> bytes);
};

}  // namespace samepulse::match
