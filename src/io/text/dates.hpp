#pragma once

#include <optional>
#include <string_view>

namespace samepulse::io {

inline constexpr double kDayS = 86'400;

/// A date, a time of day, or both. One with no time zone counts as UTC. A time that carries its
/// unit, such as "120 ms", counts as a time of day.
struct Date {
  /// The Unix time of its midnight. Empty with no date, or one that reads two ways: 01/02/2024.
  std::optional<double> day_s;
  /// Seconds from that midnight.
  std::optional<double> clock_s;

  [[nodiscard]] std::optional<double> unix_s() const {
    return day_s && clock_s ? std::optional(*day_s + *clock_s) : std::nullopt;
  }
};

std::optional<Date> parse_date(std::string_view text);

/// The Unix time of a day's start, if there is such a day.
std::optional<double> unix_day_s(int year, int month, int day);

}  // namespace samepulse::io
