#include "io/text/plain_rows.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <cstdint>

#include "io/text/lines.hpp"

namespace samepulse::io {
namespace {

/// Up to 15 digits and their power of ten are exact as doubles, so one division rounds correctly.
constexpr std::size_t kMostDigits = 15;

/// Ten to the power of the index; then the same, negative.
constexpr auto kDivisors = [] {
  std::array<std::array<double, kMostDigits + 1>, 2> divisors{{{1}, {-1}}};
  for (auto& powers : divisors) {
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  }
  return divisors;
}();

/// Stops after more than `kMostDigits`.
void take_digits(const char*& at, std::uint64_t& digits) {
#pragma GCC unroll 16
  for (std::size_t i = 0; i <= kMostDigits; ++i, ++at) {
    const auto digit = std::uint64_t{static_cast<unsigned char>(*at)} - '0';
    if (digit > 9) return;
    digits = 10 * digits + digit;
  }
}

/// Takes a number such as -512.25, in half of fast_float's time. Returns its end, or null.
const char* take_short_decimal(const char* at, char decimal, double& number) {
  const bool negative = *at == '-';
  const char* const first = at += negative ? 1 : 0;
  std::uint64_t digits = 0;
  take_digits(at, digits);
  if (at == first) return nullptr;
  std::size_t places = 0;
  if (*at == decimal) {
    const char* const fraction = ++at;
    take_digits(at, digits);
    places = static_cast<std::size_t>(at - fraction);
  }
  if (static_cast<std::size_t>(at - first) > kMostDigits) return nullptr;
  number =
      static_cast<double>(static_cast<std::int64_t>(digits)) / kDivisors[negative ? 1 : 0][places];
  return at;
}

/// Returns the place after the number and its `closer`, or null.
[[gnu::noinline]] const char* take_any_number(const char* at, const char* end, char decimal,
                                              char closer, double& number) {
  const auto result = fast_float::from_chars_advanced(
      at, end, number, fast_float::parse_options(fast_float::general, decimal));
  if (result.ec != std::errc()) return nullptr;
  at = result.ptr + (closer == '\n' && *result.ptr == '\r' ? 1 : 0);
  return *at == closer ? at + 1 : nullptr;
}

const char* take_cell(const char* at, const char* end, char decimal, char closer, double& number) {
  if (const char* const after = take_short_decimal(at, decimal, number)) {
    if (*after == closer) return after + 1;
    if (closer == '\n' && after[0] == '\r' && after[1] == '\n') return after + 2;
  }
  return take_any_number(at, end, decimal, closer, number);
}

}  // namespace

[[gnu::flatten]] std::size_t PlainRows::take(std::string_view& text,
                                             std::span<double> numbers) const {
  // That LF ends every number, so nothing below need look for the end.
  if (!text.ends_with('\n')) return 0;
  const PlainRows form = *this;
  const char* line = text.data();
  const char* const end = line + text.size();
  std::size_t rows = 0;
  for (; numbers.size() >= form.columns && line != end; ++rows) {
    const char* at = line;
    for (std::size_t i = 0; i + 1 < form.columns && at != nullptr; ++i) {
      at = take_cell(at, end, form.decimal, form.delimiter, numbers[i]);
    }
    if (at != nullptr) at = take_cell(at, end, form.decimal, '\n', numbers[form.columns - 1]);
    if (at == nullptr || static_cast<std::size_t>(at - line) > kMaxLineBytes) break;
    line = at;
    numbers = numbers.subspan(form.columns);
  }
  text = {line, end};
  return rows;
}

}  // namespace samepulse::io
