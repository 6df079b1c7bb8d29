#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace samepulse::match {

enum class Security { convenient, standard, strict };

struct SecurityLevel {
  Security security;
  std::string_view name;
  /// The most that whole attempts may let in.
  double strangers;
  double replays;
};

inline constexpr std::array<SecurityLevel, 3> kSecurityLevels{{
    {Security::convenient, "convenient", 1e-2, 1e-1},
    {Security::standard, "standard", 1e-3, 1e-2},
    {Security::strict, "strict", 1e-4, 1e-3},
}};

/// A model's tensor with the score to pass at each level, in that order.
inline constexpr auto kThresholds = "thresholds";

}  // namespace samepulse::match
