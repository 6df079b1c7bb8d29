#include "io/text/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>

#include "io/words.hpp"

namespace samepulse::io {
namespace {

std::optional<double> parse_plain(std::string_view text, char decimal) {
  double value = 0;
  const char* const end = std::to_address(text.end());
  const auto result =
      fast_float::from_chars_advanced(std::to_address(text.begin()), end, value,
                                      fast_float::parse_options(fast_float::general, decimal));
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// As spreadsheets show numbers: with a sign of any kind, and marks between the thousands.
std::optional<double> parse_dressed(std::string_view text, char decimal) {
  std::string plain;
  if (take_prefix(text, "-") || take_prefix(text, "−")) {
    plain = "-";
  } else {
    take_prefix(text, "+");
  }
  const std::size_t lead = leading_digits(text);
  const bool may_group = lead >= 1 && lead <= 3 && text.front() != '0';
  plain += text.substr(0, lead);
  text.remove_prefix(lead);
  const std::array<std::string_view, 6> marks{
      decimal == '.' ? "," : ".", " ", "'", "’", "\xC2\xA0", "\xE2\x80\xAF"};
  const auto take_mark = [&](std::string_view mark) { return take_prefix(text, mark); };
  while (may_group && std::ranges::any_of(marks, take_mark)) {
    if (leading_digits(text) != 3) return std::nullopt;
    plain += text.substr(0, 3);
    text.remove_prefix(3);
  }
  return parse_plain(plain.append(text), decimal);
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal) {
  if (const auto value = parse_plain(text, decimal)) return value;
  return parse_dressed(text, decimal);
}

std::optional<double> parse_any_number(std::string_view text) {
  if (const auto value = parse_plain(text, '.')) return value;
  if (const auto value = parse_number(text, ',')) return value;
  return parse_number(text, '.');
}

bool says_missing(std::string_view text) {
  if (!text.empty() && text.back() >= '0' && text.back() <= '9') return false;
  return text.empty() || among(lower(text),
                               "nan -nan na n/a n.a. <na> null none nil missing - -- – — ? . \\n "
                               "#n/a #nv #div/0! #value! #num! #ref! #name? #null!");
}

bool says_total(std::string_view text) {
  return has_word(text, "total totals sum mean average");
}

std::optional<char> decimal_mark(std::span<const std::string_view> cells) {
  std::size_t need_point = 0;
  std::size_t need_comma = 0;
  // Cells such as 1,234 read either way.
  std::size_t open_points = 0;
  std::size_t open_commas = 0;
  std::size_t hundreds = 0;
  for (const std::string_view cell : cells) {
    const auto by_point = parse_number(cell, '.');
    const auto by_comma = parse_number(cell, ',');
    if (by_point.has_value() != by_comma.has_value()) {
      ++(by_point ? need_point : need_comma);
    } else if (by_point && cell.find_first_of(".,") != std::string_view::npos) {
      ++(cell.find('.') != std::string_view::npos ? open_points : open_commas);
    } else if (by_point && std::abs(*by_point) >= 100) {
      ++hundreds;
    }
  }
  if (need_point + need_comma > 0) return need_comma > need_point ? ',' : '.';
  // 998 beside 1,002: the mark sets thousands apart.
  if (open_points + open_commas > 0 && hundreds > 0) return open_commas > open_points ? '.' : ',';
  return std::nullopt;
}

}  // namespace samepulse::io
