#include "io/text/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/block_source.hpp"
#include "io/channels.hpp"
#include "io/clock/time_column.hpp"
#include "io/roles.hpp"
#include "io/text/dates.hpp"
#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

using Kind = Column::Kind;
using Lines = std::vector<std::string_view>;

Kind kind_of(std::string_view cell) {
  cell = split_label(cell).value;
  if (parse_any_number(cell)) return Kind::number;
  return parse_date(cell) ? Kind::date : Kind::text;
}

bool holds_value(std::string_view cell) {
  return kind_of(cell) != Kind::text;
}

/// Lines that are likely to be rows: spread over the later part of the head, and with a digit.
Lines sample_of(std::span<const HeadLine> head) {
  Lines lines;
  for (const HeadLine& line : head) {
    if (!is_comment(line.text) && line.text.find_first_of("0123456789") != std::string::npos) {
      lines.push_back(line.text);
    }
  }
  Lines sample;
  const std::size_t stride = 1 + lines.size() / 100;
  for (std::size_t i = lines.size() / 3; i < lines.size(); i += stride) {
    // Rows of several kinds may take turns, and an even stride could meet only one kind.
    const double golden = std::fmod(0.618034 * static_cast<double>(sample.size()), 1);
    const auto offset = static_cast<std::size_t>(golden * static_cast<double>(stride));
    sample.push_back(lines[std::min(i + offset, lines.size() - 1)]);
  }
  return sample;
}

char find_delimiter(const Lines& sample) {
  struct Score {
    std::ptrdiff_t values = 0;
    std::ptrdiff_t minus_others = 0;
    auto operator<=>(const Score&) const = default;
  };
  const auto score = [&](char delimiter) {
    CellSplitter splitter(delimiter);
    Score total;
    for (const std::string_view line : sample) {
      for (const std::string_view cell : splitter.split_logged(line)) {
        // Where blanks delimit, "512 498" is two values, though it could be one with a gap.
        const bool value = holds_value(cell) &&
                           (cell.find(' ') == std::string_view::npos || !parse_any_number(cell));
        if (value) ++total.values;
        if (!value && !says_missing(cell)) --total.minus_others;
      }
    }
    return total;
  };
  // These never stand inside a number, so they delimit wherever they are usual.
  for (const char delimiter : {';', '\t', '|'}) {
    const auto has_it = [delimiter](std::string_view line) {
      return (delimiter == '\t' ? trim(line) : line).find(delimiter) != std::string_view::npos;
    };
    if (2 * std::ranges::count_if(sample, has_it) <= std::ssize(sample)) continue;
    // A tab may also pad a comma.
    if (delimiter != '\t' || score('\t') >= score(',') ||
        sample.back().find(",\t") == std::string_view::npos) {
      return delimiter;
    }
  }
  return score(' ') > score(',') ? ' ' : ',';
}

/// The kind of each column, by the most of its cells.
std::vector<Kind> column_kinds(const Lines& sample, CellSplitter& splitter) {
  std::vector<std::map<Kind, std::size_t>> votes;
  std::vector<std::size_t> widths;
  for (const std::string_view line : sample) {
    const Cells cells = splitter.split_logged(line);
    widths.push_back(cells.size());
    votes.resize(std::max(votes.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!says_missing(cells[i])) ++votes[i][kind_of(cells[i])];
    }
  }
  // A few rows that are too wide are damage, and add no column.
  std::ranges::sort(widths);
  votes.resize(widths[widths.size() * 9 / 10]);
  std::vector<Kind> kinds;
  for (const auto& vote : votes) {
    const auto most = std::ranges::max_element(
        vote, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); });
    kinds.push_back(most == vote.end() ? Kind::number : most->first);
  }
  return kinds;
}

bool is_row(Cells cells, const std::vector<Kind>& kinds) {
  bool any = false;
  for (std::size_t i = 0; i < std::min(cells.size(), kinds.size()); ++i) {
    if (kinds[i] == Kind::text || says_missing(cells[i])) continue;
    if (kind_of(cells[i]) != kinds[i]) return false;
    any = true;
  }
  return any;
}

/// In a file of one column, a line that says "missing" is a row too.
bool is_row(const HeadLine& line, const std::vector<Kind>& kinds, CellSplitter& splitter) {
  if (is_comment(line.text)) return false;
  const Cells cells = splitter.split_logged(line.text);
  if (kinds.size() == 1 &&
      (trim(line.text) == "\"\"" || (cells.size() == 1 && says_missing(cells[0])))) {
    return true;
  }
  return is_row(cells, kinds);
}

bool starts_with_number_sign(std::string_view line, char delimiter) {
  return delimiter != ' ' && line.starts_with(std::string{'#', delimiter});
}

std::vector<std::string> header_cells(std::string_view line, char delimiter) {
  // NumPy writes its header as a comment. "#" may also be the name of a column of row numbers.
  if (is_comment(line) && !starts_with_number_sign(line, delimiter)) {
    line.remove_prefix(std::min(line.find_first_not_of("#%/ \t"), line.size()));
  }
  CellSplitter splitter(delimiter);
  std::vector<std::string> names;
  for (const std::string_view cell : splitter.split_logged(line)) {
    // Blanks part "Time [s]" from its unit, and "channel 0" from its number.
    const bool continues = delimiter == ' ' && !names.empty() && !cell.empty() &&
                           (cell.front() == '[' || cell.front() == '(' || parse_number(cell));
    if (continues) {
      names.back().append(" ").append(cell);
    } else {
      names.emplace_back(holds_value(cell) ? "" : cell);
    }
  }
  return names;
}

void name_columns(std::vector<Column>& columns, const std::vector<std::string>& names,
                  const std::vector<std::string>& units) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::string& name = columns[i].name;
    if (i < names.size() && !names[i].empty()) name = names[i];
    if (i >= units.size() || words_of(units[i]).empty()) continue;
    if (name.empty()) {
      name = units[i];
    } else if (names_a_time(name) || has_word(units[i], "bpm")) {
      name += " " + units[i];
    } else {
      columns[i].unit = units[i];
    }
  }
}

/// Where blanks delimit, a line of too many words is a sentence, unless several blanks part its
/// names. Returns whether they do, and then mends `cells`.
bool realign(std::string line, std::size_t width, std::vector<std::string>& cells) {
  for (std::size_t at = line.find("  "); at != std::string::npos; at = line.find("  ", at))
    line.replace(at, line.find_first_not_of(' ', at) - at, "\t");
  std::vector<std::string> aligned = header_cells(trim(line), '\t');
  if (aligned.size() < width) return false;
  cells = std::move(aligned);
  return true;
}

/// A line such as "CAL,CAL,CAL" or "Range=,10 V" may stand between the header and the rows.
bool may_be_filler(std::string_view line, const std::vector<std::string>& cells) {
  return line.find('=') != std::string_view::npos || std::ranges::count(cells, cells.back()) > 1;
}

/// One unit that isn't known makes no header of a row of units.
bool are_units(const std::vector<std::string>& cells) {
  const bool telling = std::ranges::any_of(cells, [](const std::string& cell) {
    return !is_unit(cell) && (names_a_time(cell) || names_a_pulse(cell) || names_light(cell));
  });
  const auto filled = std::ssize(cells) - std::ranges::count(cells, "");
  const auto others = std::ssize(cells) - std::ranges::count_if(cells, is_unit);
  return others == 0 || (2 * others < filled && !telling);
}

/// With the empty ones at its end.
std::size_t count_cells(const std::string& line, char delimiter) {
  return CellSplitter(delimiter).split_logged(line + delimiter + "x").size() - 1;
}

/// A line above the rows, taken as a header.
struct Heading {
  std::vector<std::string> cells;
  /// It names motion or contact, among other columns.
  bool roles = false;
  /// Its names are those of a recording's columns.
  bool telling = false;
  /// It is a comment that is no header.
  bool remark = false;
  /// It has a cell for each column.
  bool fits = false;
};

Heading heading_of(const std::string& line, const Table& table, const std::string& first_row) {
  const std::size_t width = table.columns.size();
  std::vector<std::string> cells = header_cells(line, table.delimiter);
  const bool sentence =
      table.delimiter == ' ' && cells.size() > width && !realign(line, width, cells);
  const auto any = [&cells](auto test) { return std::ranges::any_of(cells, test); };
  const bool several = std::ssize(cells) - std::ranges::count(cells, "") > 1;
  const bool roles = several && any([](const std::string& cell) {
                       return cell.find(':') == std::string::npos && names_a_role({cell});
                     });
  const bool telling = any(names_a_time) || any(names_a_pulse) || (roles && any(names_light));
  const bool wordy = any([](const std::string& cell) { return words_of(cell).size() > 3; });
  const bool comment = is_comment(line) && !starts_with_number_sign(line, table.delimiter);
  const bool lists = telling || (roles && table.delimiter != ' ');
  const bool title = width == 1 && (wordy || line.find_first_of(":=") != std::string::npos ||
                                    names_a_sample_rate(line));
  // The last columns may have no name, but a spreadsheet pads a title in the same way.
  if (const std::size_t count = count_cells(line, table.delimiter);
      (roles || (several && names_a_time(cells.front()))) && count >= width &&
      count == count_cells(first_row, table.delimiter)) {
    cells.resize(std::max(cells.size(), width));
  }
  // A logger's times and R's row numbers have no name above them.
  if (cells.size() + 1 == width && (width > 2 || telling) && !are_units(cells) &&
      runs_like_a_clock(table.columns[0].values) &&
      (!names_a_time(cells.front()) || runs_like_a_clock(table.columns[1].values))) {
    cells.emplace(cells.begin());
  }
  const bool fits = cells.size() >= width && !sentence && !title;
  return {std::move(cells), roles, telling, comment && (!lists || wordy), fits};
}

/// Names the columns from the nearest line above the rows that fits them, and a row of units.
void read_header(Table& table, const std::string& first_row, const Request& request) {
  constexpr std::size_t kNearest = 6;
  const std::size_t width = table.columns.size();
  std::vector<std::string> units;
  std::vector<std::string> names;
  std::optional<std::size_t> line_of_roles;
  bool is_filler = false;
  std::size_t tried = 0;
  for (auto above = table.preamble.rbegin(); above != table.preamble.rend(); ++above) {
    auto [cells, roles, telling, remark, fits] = heading_of(above->text, table, first_row);
    if (std::ranges::all_of(cells, says_missing)) continue;
    if (++tried > kNearest) break;
    if (remark) continue;
    if (are_units(cells)) {
      if (units.empty()) units = std::move(cells);
      continue;
    }
    if (roles && width > 1) line_of_roles = above->number;
    // A line that says little, such as a broken first row, gives way to a header above it.
    const bool better = names.empty() || (telling && (roles || is_filler));
    if (!fits || !better) continue;
    names = std::move(cells);
    table.header = above->text;
    is_filler = may_be_filler(above->text, names);
    const bool sure = telling || (!is_filler && std::ranges::any_of(names, names_light));
    if (sure && (roles || std::ranges::count(names, "") < 2)) break;
  }
  if (names.empty() && line_of_roles) {
    request.refuse(*line_of_roles,
                   fmt::format("names motion or contact, but doesn't fit the {} columns below: "
                               "give each column one name",
                               width));
  }
  table.columns.resize(std::max(width, names.size()));
  name_columns(table.columns, names, units);
}

std::vector<std::string_view> unlabelled_cells(const Column& column) {
  std::vector<std::string_view> cells;
  cells.reserve(column.cells.size());
  for (const std::string& cell : column.cells) cells.push_back(split_label(cell).value);
  return cells;
}

/// A column whose own numbers read either way goes by the others, or else takes its mark as
/// decimal.
void find_decimal_marks(std::vector<Column>& columns) {
  std::vector<std::optional<char>> marks;
  std::optional<char> of_file;
  for (const Column& column : columns) {
    marks.push_back(column.kind == Kind::number ? decimal_mark(unlabelled_cells(column))
                                                : std::nullopt);
    if (!of_file) of_file = marks.back();
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const bool commas = std::ranges::any_of(columns[i].cells, [](const std::string& cell) {
      return cell.find(',') != std::string::npos;
    });
    columns[i].decimal = marks[i].value_or(of_file.value_or(commas ? ',' : '.'));
  }
}

void read_values(Column& column) {
  column.name = split_label(column.cells.front()).label;
  for (const std::string_view cell : unlabelled_cells(column)) {
    if (column.kind == Kind::text && column.unit.empty()) column.unit = unit_after_number(cell);
    std::optional<double> value;
    if (column.kind == Kind::number) value = parse_number(cell, column.decimal);
    if (column.kind == Kind::date) value = parse_date(cell).value_or(Date{}).clock_s;
    column.values.push_back(value.value_or(kMissing));
  }
}

bool names_columns(Cells cells) {
  return std::ranges::any_of(cells, [](std::string_view cell) {
    return !holds_value(cell) && (names_a_time(cell) || names_a_pulse(cell));
  });
}

/// The place of the first sound row.
std::size_t first_sound_row(std::span<const HeadLine> head, const std::vector<Kind>& kinds,
                            CellSplitter& splitter) {
  for (std::size_t i = 0; i < head.size(); ++i) {
    if (!is_row(head[i], kinds, splitter)) continue;
    // Under a title, "" is an empty row. Under a column's name it is a missing sample.
    if (trim(head[i].text) == "\"\"" && i > 0 && words_of(head[i - 1].text).size() != 1) continue;
    // A header with a number in it may pass for a row, and so may a title that a header follows.
    const bool last = i + 1 == head.size();
    const HeadLine& next = head[last ? i : i + 1];
    if (is_comment(next.text) || !names_columns(splitter.split_logged(next.text))) return i;
    if (!last && is_row(next, kinds, splitter)) return i;
  }
  return head.size();
}

/// Rows with a bad cell may come before the first sound one. They must not pass for a title.
std::size_t first_row(std::span<const HeadLine> head, std::size_t first_sound, std::size_t width,
                      CellSplitter& splitter) {
  std::size_t first = first_sound;
  for (std::size_t i = first_sound; width > 1 && i > 0 && !is_comment(head[i - 1].text); --i) {
    const Cells cells = splitter.split_logged(head[i - 1].text);
    if (cells.size() != width) break;
    const auto values = static_cast<std::size_t>(std::ranges::count_if(cells, holds_value));
    if (values == 0 && names_columns(cells)) return i;
    if (2 * values < width || names_columns(cells)) break;
    if (2 * values > width) first = i - 1;
  }
  return first;
}

/// "0,1,2" or "1,2,3", as a table that has no names is headed.
bool numbers_the_columns(Cells cells) {
  if (!cells.empty() && cells.front().empty()) cells = cells.subspan(1);
  if (cells.size() < 3) return false;
  std::size_t number = cells.front() == "0" ? 0 : 1;
  return std::ranges::all_of(cells,
                             [&](std::string_view c) { return c == std::to_string(number++); });
}

/// The first of a few long lines of numbers, unless it is the last line of all. Those are series,
/// and any short lines after them no table.
std::optional<std::size_t> first_long_line(std::span<const HeadLine> head) {
  constexpr std::size_t kMostLines = 64;
  constexpr std::ptrdiff_t kFewestValues = 100;
  if (head.size() > kMostLines) return std::nullopt;
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < head.size(); ++i) {
    if (is_comment(head[i].text) || std::ssize(head[i].text) < 2 * kFewestValues) continue;
    CellSplitter splitter(find_delimiter({head[i].text}));
    if (std::ranges::count_if(splitter.split(head[i].text), holds_value) >= kFewestValues)
      found.push_back(i);
  }
  if (found.empty() || found.size() > kMaxChannels || found.front() + 1 == head.size())
    return std::nullopt;
  return found.front();
}

std::optional<Table> read_table(std::span<const HeadLine> head, const Lines& sample, char delimiter,
                                const Request& request) {
  CellSplitter splitter(delimiter);
  std::vector<Kind> kinds = column_kinds(sample, splitter);
  const std::size_t first_sound = first_sound_row(head, kinds, splitter);
  if (first_sound == head.size()) return std::nullopt;
  std::size_t first = first_row(head, first_sound, kinds.size(), splitter);
  if (first + 2 < head.size() && numbers_the_columns(splitter.split(head[first].text))) ++first;

  Table table;
  table.first_line = head[first].number;
  table.delimiter = delimiter;
  table.preamble.assign(head.begin(), head.begin() + static_cast<std::ptrdiff_t>(first));
  constexpr std::size_t kShortestLineOfSamples = 16;
  table.one_line = first + 1 == head.size() && kinds.size() >= kShortestLineOfSamples;
  if (table.one_line) kinds = {Kind::number};
  if (kinds.size() > kMaxColumns) {
    request.refuse(head[first].number,
                   fmt::format("has more than the limit of {} columns: put each sample in a row, "
                               "or all on one line",
                               kMaxColumns));
  }
  table.columns.resize(kinds.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) table.columns[i].kind = kinds[i];
  for (const HeadLine& line : head.subspan(first)) {
    if (!table.one_line && !is_row(line, kinds, splitter)) continue;
    const Cells cells = splitter.split_logged(line.text);
    table.row_lines.push_back(line.number);
    if (table.one_line) table.columns[0].cells.assign(cells.begin(), cells.end());
    for (std::size_t i = 0; i < kinds.size() && !table.one_line; ++i) {
      table.columns[i].cells.emplace_back(i < cells.size() ? cells[i] : "");
    }
  }
  find_decimal_marks(table.columns);
  for (Column& column : table.columns) read_values(column);
  read_header(table, head[first].text, request);
  // A named column that is empty in the first rows may have numbers later.
  for (std::size_t i = kinds.size(); i < table.columns.size(); ++i) {
    if (!names_a_time(table.columns[i].name)) table.columns[i].kind = Kind::number;
    table.columns[i].decimal = table.columns[kinds.size() - 1].decimal;
  }
  return table;
}

/// Whether what seem to be two columns of whole numbers is one column with decimal commas.
bool splits_decimals(const Table& table) {
  if (table.delimiter != ',' || table.columns.size() != 2 || !table.header.empty()) return false;
  const Column& whole = table.columns[0];
  const Column& fraction = table.columns[1];
  const auto all_made_of = [](const Column& column, std::string_view characters) {
    return std::ranges::all_of(column.cells, [&](const std::string& cell) {
      return cell.find_first_not_of(characters) == std::string::npos || says_missing(cell);
    });
  };
  if (!all_made_of(whole, "-0123456789") || !all_made_of(fraction, "0123456789Ee+-")) return false;
  if (runs_like_a_clock(whole.values) || runs_like_a_clock(fraction.values)) return false;
  return !table.preamble.empty() || std::ranges::any_of(fraction.cells, [](const auto& cell) {
    return cell.empty() || (cell.size() > 1 && cell.front() == '0');
  }) || std::ranges::all_of(fraction.cells, [](const auto& cell) { return cell.size() == 1; });
}

}  // namespace

void Table::drop_rows(const std::function<bool(std::size_t)>& unwanted) {
  const auto sift = [&](auto& items) {
    std::remove_reference_t<decltype(items)> kept;
    for (std::size_t row = 0; row < items.size(); ++row) {
      if (!unwanted(row)) kept.push_back(std::move(items[row]));
    }
    items = std::move(kept);
  };
  sift(row_lines);
  for (Column& column : columns) {
    sift(column.cells);
    sift(column.values);
  }
}

std::optional<Table> find_table(std::span<const HeadLine> head, const Request& request) {
  if (const auto first = first_long_line(head)) {
    Table table;
    table.delimiter = find_delimiter({head[*first].text});
    table.transposed = true;
    table.first_line = head[*first].number;
    return table;
  }
  const Lines sample = sample_of(head);
  if (sample.empty()) return std::nullopt;
  std::optional<Table> table = read_table(head, sample, find_delimiter(sample), request);
  if (table && splits_decimals(*table)) return read_table(head, sample, kNoDelimiter, request);
  return table;
}

}  // namespace samepulse::io
