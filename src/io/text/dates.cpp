#include "io/text/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

/// Reads from the front of a text. A call that fails takes nothing.
struct Scanner {
  std::string_view rest;

  bool take_one_of(std::string_view marks) {
    if (rest.empty() || marks.find(rest.front()) == std::string_view::npos) return false;
    rest.remove_prefix(1);
    return true;
  }

  void skip(std::string_view marks) {
    while (take_one_of(marks)) {
    }
  }

  [[nodiscard]] std::size_t digits_ahead() const {
    const auto* const end = std::ranges::find_if(rest, [](char c) { return c < '0' || c > '9'; });
    return static_cast<std::size_t>(end - rest.begin());
  }

  std::optional<int> number(std::size_t most_digits) {
    const std::size_t digits = std::min(digits_ahead(), most_digits);
    if (digits == 0) return std::nullopt;
    int value = 0;
    for (const char digit : rest.substr(0, digits)) value = value * 10 + (digit - '0');
    rest.remove_prefix(digits);
    return value;
  }

  double fraction() {
    double value = 0;
    double scale = 1;
    while (const auto digit = number(1)) value += *digit * (scale /= 10);
    return value;
  }

  /// Takes a word that is among `list`.
  bool take_word(std::string_view list) {
    const auto* const end = std::ranges::find_if(
        rest, [](char c) { return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z'); });
    const std::string_view word(rest.begin(), end);
    if (word.empty() || !among(lower(word), list)) return false;
    rest.remove_prefix(word.size());
    return true;
  }
};

struct DatePart {
  int value = 0;
  bool is_year = false;
  bool is_month = false;
};

std::optional<DatePart> date_part(Scanner& in) {
  const std::size_t digits = in.digits_ahead();
  if (digits == 3 || digits > 4) return std::nullopt;
  if (const auto value = in.number(4)) {
    in.take_word("st nd rd th");
    return DatePart{.value = *value, .is_year = digits == 4};
  }
  int month = 0;
  for (const std::string_view name : {"jan*", "feb*", "mar*", "apr*", "may", "jun*", "jul*", "aug*",
                                      "sep*", "oct*", "nov*", "dec*"}) {
    ++month;
    if (in.take_word(name)) return DatePart{.value = month, .is_month = true};
  }
  return std::nullopt;
}

/// Takes a date. It leaves `day_s` empty where day and month could be swapped.
bool take_day(Scanner& in, Date& date) {
  if (in.take_word("mon* tue* wed* thu* fri* sat* sun*")) in.skip(", ");
  std::array<DatePart, 3> parts;
  char mark = ' ';
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) {
      if (in.rest.empty()) return false;
      mark = in.rest.front();
      if (!in.take_one_of("-/., ")) return false;
      in.skip(" ");
    }
    const auto part = date_part(in);
    if (!part) return false;
    parts.at(i) = *part;
  }
  const auto [a, b, c] = parts;
  if (!a.is_month && !b.is_month && (mark == ' ' || mark == ',')) return false;
  const int year = c.is_year ? c.value : 2000 + c.value;
  if (a.is_year) {
    date.day_s = unix_day_s(a.value, b.value, c.value);
  } else if (a.is_month || b.value > 12) {
    date.day_s = unix_day_s(year, a.value, b.value);
  } else if (b.is_month || mark == '.' || a.value > 12 || a.value == b.value) {
    date.day_s = unix_day_s(year, b.value, a.value);
  } else {
    return true;
  }
  return date.day_s.has_value();
}

/// Takes Z, UTC, +02:00, -0500 or nothing, and gives the seconds ahead of UTC.
double take_zone(Scanner& in) {
  in.take_word("z utc gmt");
  const double sign = in.rest.starts_with('-') ? -1 : 1;
  if (!in.take_one_of("+-")) return 0;
  const int hours = in.number(2).value_or(0);
  in.take_one_of(":");
  return sign * (hours * 3600 + in.number(2).value_or(0) * 60);
}

/// Takes h:mm, h:mm:ss or m:ss.f, with a fraction, AM or PM, and a zone.
std::optional<double> take_clock(Scanner& in) {
  const auto first = in.number(4);
  if (!first || !in.take_one_of(":")) return std::nullopt;
  const auto second = in.number(2);
  if (!second || *second > 59) return std::nullopt;
  if (in.take_one_of(".,")) return *first * 60 + *second + in.fraction();
  double seconds = *second * 60;
  if (in.take_one_of(":")) {
    const auto third = in.number(2);
    if (!third || *third > 60) return std::nullopt;
    seconds += *third + (in.take_one_of(".,:") ? in.fraction() : 0);
  }
  in.skip(" \xE2\x80\xAF");
  int hours = *first;
  if (in.take_word("am")) hours %= 12;
  if (in.take_word("pm")) hours = hours % 12 + 12;
  in.skip(" ");
  return hours * 3600 + seconds - take_zone(in);
}

/// "120 ms", "1.5s", or pandas' "0 days 00:00:01.5", in seconds.
std::optional<double> parse_duration(std::string_view text) {
  Scanner in{text};
  const double day_s = in.take_one_of("-") ? -kDayS : kDayS;
  if (const auto days = in.number(6); days && in.take_one_of(" ") && in.take_word("day days")) {
    in.skip(", +");
    const auto clock_s = take_clock(in);
    return clock_s && in.rest.empty() ? std::optional(*days * day_s + *clock_s) : std::nullopt;
  }
  for (const auto& [unit, seconds] : {std::pair<std::string_view, double>{"ms", 1e-3},
                                      {"us", 1e-6},
                                      {"µs", 1e-6},
                                      {"ns", 1e-9},
                                      {"s", 1}}) {
    if (!text.ends_with(unit)) continue;
    const auto count = parse_any_number(trim(text.substr(0, text.size() - unit.size())));
    if (count) return *count * seconds;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Date> parse_date(std::string_view text) {
  if (const auto seconds = parse_duration(trim(text))) return Date{.day_s = {}, .clock_s = seconds};
  Scanner in{trim(text)};
  Date date;
  if (take_day(in, date)) {
    if (in.rest.empty()) return date;
    in.skip("Tt_, ");
  } else {
    in = {trim(text)};
  }
  date.clock_s = take_clock(in);
  if (!date.clock_s || !in.rest.empty()) return std::nullopt;
  return date;
}

std::optional<double> unix_day_s(int year, int month, int day) {
  if (month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) * kDayS;
}

}  // namespace samepulse::io
