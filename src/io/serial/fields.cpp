#include "io/serial/fields.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "io/roles.hpp"
#include "io/text/cells.hpp"
#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io::serial {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kBetween = " \t,;|\"[]>";

bool is_letter(char c) {
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

bool is_in_label(char c) {
  return is_letter(c) || (c >= '0' && c <= '9') || std::string_view(" _-()").find(c) != kNone;
}

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view take_label(std::string_view& text) {
  if (!is_letter(text.front())) return {};
  const auto length =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_label) - text.begin());
  if (length == text.size() || std::string_view(":=[").find(text[length]) == kNone) return {};
  const std::string_view label = trim(text.substr(0, length));
  text.remove_prefix(length + 1);
  skip(text, " \t");
  return label;
}

std::string_view take_word(std::string_view& text, std::string_view ends) {
  const std::string_view word = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(word.size());
  return word;
}

std::optional<double> number_of(std::string_view word) {
  if (among(lower(word), "nan -nan inf -inf ovf")) return std::nan("");
  const auto value = parse_any_number(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace

Fields parse_fields(std::string_view line) {
  // Between semicolons a comma is a decimal mark.
  const std::string_view ends = line.find(';') == kNone ? " \t,|\"]" : " \t;|\"]";
  Fields fields;
  for (skip(line, kBetween); !line.empty(); skip(line, kBetween)) {
    const std::string_view label = take_label(line);
    const std::string_view word = take_word(line, ends);
    if (const auto value = number_of(word)) {
      fields.labels.emplace_back(label);
      fields.values.push_back(*value);
    } else if (label.empty() && !fields.values.empty() && among(lower(word), "ms us s bpm %")) {
      fields.labels.back() += " " + std::string(word);
    } else {
      return {};
    }
  }
  return fields;
}

std::string with_blanks_filled(std::string_view line, std::size_t cells) {
  const char mark = line.find(';') == kNone ? ',' : ';';
  if (static_cast<std::size_t>(std::ranges::count(line, mark)) + 1 < cells)
    return std::string(line);
  std::string filled;
  for (std::size_t i = 0; i < cells; ++i) {
    if (i > 0) {
      filled += mark;
      line.remove_prefix(1);
    }
    const std::string_view cell = take_word(line, {&mark, 1});
    filled += trim(cell).empty() ? "nan" : cell;
  }
  return filled.append(line);
}

std::optional<Fields> fitted_to(const std::vector<std::string>& labels, Fields fields) {
  if (fields.labels == labels) return fields;
  Fields fitted{labels, {}};
  bool has_a_role = false;
  bool lacks_only_roles = true;
  const std::size_t count = fields.labels.size();
  for (const std::string& label : labels) {
    const auto at = std::ranges::find(fields.labels, label) - fields.labels.begin();
    const bool present = at < std::ssize(fields.labels);
    const bool role = names_a_role({label});
    fitted.values.push_back(present ? fields.values[static_cast<std::size_t>(at)] : std::nan(""));
    has_a_role = has_a_role || (present && role);
    lacks_only_roles = lacks_only_roles && (present || role);
    if (!present) continue;
    fields.labels.erase(fields.labels.begin() + at);
    fields.values.erase(fields.values.begin() + at);
  }
  if (count == 0 || !fields.labels.empty() || !(has_a_role || lacks_only_roles))
    return std::nullopt;
  return fitted;
}

std::vector<std::string> parse_header(std::string_view line) {
  skip(line, "# ");
  const std::size_t mark = line.find_first_of(",;\t|");
  if (mark == kNone) return {};
  CellSplitter splitter(line[mark]);
  const Cells cells = splitter.split(line);
  // A banner such as "Pulse sensor ready, place your finger" has longer parts.
  const auto is_name = [](std::string_view cell) {
    return !cell.empty() && is_letter(cell.front()) &&
           words_of(cell.substr(0, cell.find_first_of("[("))).size() <= 3;
  };
  const auto is_known = [](std::string_view cell) {
    return names_a_time(cell) || among(lower(cell), "ppg* pulse pleth ir red green bpm hr");
  };
  if (!std::ranges::all_of(cells, is_name) || std::ranges::none_of(cells, is_known)) return {};
  return {cells.begin(), cells.end()};
}

}  // namespace samepulse::io::serial
