#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace samepulse::io {

/// A number whose decimal mark is `decimal`. The other mark, a space or an apostrophe may stand
/// between its thousands.
std::optional<double> parse_number(std::string_view text, char decimal = '.');

/// A number with either decimal mark.
std::optional<double> parse_any_number(std::string_view text);

/// Whether a cell is empty, or says that there is no value: NaN, NA, null and the like.
bool says_missing(std::string_view text);

/// The decimal mark that a column's cells use. Empty when they read either way, as 1,234 does.
std::optional<char> decimal_mark(std::span<const std::string_view> cells);

/// Whether a cell opens a spreadsheet's row of totals.
bool says_total(std::string_view text);

}  // namespace samepulse::io
