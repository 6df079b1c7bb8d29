#include "io/text/cells.hpp"

#include <csv.h>

#include <algorithm>
#include <new>

#include "io/roles.hpp"
#include "io/text/dates.hpp"
#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

void free_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

/// Takes a logger's time off `line`.
std::optional<std::string_view> take_stamp(std::string_view& line) {
  constexpr auto kNone = std::string_view::npos;
  if (line.empty()) return std::nullopt;
  std::string_view stamp;
  std::string_view rest;
  if (line.front() == '[' || line.front() == '(') {
    const std::size_t close = line.find_first_of("])");
    if (close == kNone) return std::nullopt;
    stamp = line.substr(1, close - 1);
    rest = line.substr(close + 1);
    // "(12.5)" alone is how some spreadsheets write a negative number.
    if (line.front() == '(' && !rest.starts_with(' ')) return std::nullopt;
  } else if (line.back() == ']') {
    const std::size_t open = line.rfind('[');
    if (open == kNone) return std::nullopt;
    stamp = line.substr(open + 1, line.size() - open - 2);
    rest = line.substr(0, open);
  } else if (const std::size_t arrow = line.find('>'); arrow != kNone && arrow > 0) {
    stamp = line.substr(0, arrow - (line[arrow - 1] == '-' ? 1 : 0));
    rest = line.substr(arrow + 1);
  } else {
    return std::nullopt;
  }
  stamp = trim(stamp);
  if (!parse_any_number(stamp) && !parse_date(stamp)) return std::nullopt;
  line = rest.substr(std::min(rest.find_first_not_of(" \t,;:"), rest.size()));
  return stamp;
}

}  // namespace

CellSplitter::CellSplitter(char delimiter)
    : delimiter_(delimiter), parser_(new csv_parser{}, free_parser) {
  csv_init(parser_.get(), CSV_EMPTY_IS_NULL);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(delimiter));
}

void CellSplitter::add_cell(const char* text, std::size_t length) {
  if (text == nullptr && delimiter_ == ' ') return;
  const std::size_t start = text_.size();
  if (text != nullptr) text_.append(text, length);
  cells_.push_back(trim(std::string_view(text_).substr(start)));
}

Cells CellSplitter::split(std::string_view line) {
  std::string spaced;
  if (delimiter_ == ' ' && line.find('\t') != std::string_view::npos) {
    spaced = line;
    std::ranges::replace(spaced, '\t', ' ');
    line = spaced;
  }
  cells_.clear();
  text_.clear();
  // Cells are no longer than their line, so the views into `text_` stay valid.
  if (text_.capacity() < line.size()) text_.reserve(line.size());
  const auto on_cell = [](void* text, std::size_t length, void* self) {
    static_cast<CellSplitter*>(self)->add_cell(static_cast<const char*>(text), length);
  };
  if (csv_parse(parser_.get(), line.data(), line.size(), on_cell, nullptr, this) != line.size()) {
    throw std::bad_alloc();
  }
  csv_fini(parser_.get(), on_cell, nullptr, this);
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return cells_;
}

Cells CellSplitter::split_logged(std::string_view line) {
  std::string_view rest = trim(line);
  const auto stamp = take_stamp(rest);
  if (!stamp) return split(line);
  split(rest);
  cells_.insert(cells_.begin(), *stamp);
  return cells_;
}

bool is_comment(std::string_view line) {
  line = trim(line);
  if (line.starts_with("\"#")) line.remove_prefix(1);
  if (line.starts_with('#')) return !says_missing(line.substr(0, line.find_first_of(",;\t\" ")));
  return line.starts_with('%') || line.starts_with("//");
}

bool is_unit(std::string_view cell) {
  return cell.starts_with('[') || cell.starts_with('(') || is_unit_of_a_role(cell) ||
         std::ranges::all_of(words_of(lower(cell)), [](const std::string& word) {
           return among(word,
                        "s sec* ms msec* milli* us µs μs micro* ns nano* min v mv uv µv volt* a u "
                        "au nu arb unit* count* adc raw lsb na n pm hz bpm mmhg hh mm ss mmm none "
                        "no samples");
         });
}

std::string_view unit_after_number(std::string_view cell) {
  const std::size_t end = std::min(cell.find_first_not_of("0123456789.,+-"), cell.size());
  return end > 0 && is_unit_of_a_role(cell.substr(end)) ? cell.substr(end) : "";
}

Labelled split_label(std::string_view cell) {
  const bool starts_with_letter =
      !cell.empty() && (cell[0] | 0x20) >= 'a' && (cell[0] | 0x20) <= 'z';
  const std::size_t mark = starts_with_letter ? cell.find_first_of(":= ") : std::string_view::npos;
  if (mark == std::string_view::npos || cell[mark] == ' ') return {{}, cell};
  return {cell.substr(0, mark), trim(cell.substr(mark + 1))};
}

}  // namespace samepulse::io
