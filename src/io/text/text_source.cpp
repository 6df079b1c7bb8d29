#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/block_source.hpp"
#include "io/clock/timed_source.hpp"
#include "io/formats.hpp"
#include "io/other_formats.hpp"
#include "io/text/layout.hpp"
#include "io/text/lines.hpp"
#include "io/text/numbers.hpp"
#include "io/text/plain_rows.hpp"
#include "io/text/transpose.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

/// Past this a double can't tell one sample's time from the next.
constexpr double kLatestS = 1e11;
/// The search for the end of an opening backlog gives up here.
constexpr std::size_t kMostBacklogRows = 16 * kHeadRows;

/// Finds the table, once it has taken the rows of an opening backlog out of `head`.
std::optional<Table> table_past_backlog(std::vector<HeadLine>& head, const Request& request) {
  std::optional<Table> table = find_table(head, request);
  const std::size_t backlog = table ? backlog_rows(*table) : 0;
  if (backlog == 0) return table;
  std::erase_if(head, [&](const HeadLine& line) {
    return line.number >= table->first_line && line.number < table->row_lines[backlog];
  });
  return find_table(head, request);
}

/// Looks at the first lines. Of a live stream it waits for no more than it needs.
Table preview(LineReader& lines, Arrival arrival) {
  const Request& request = lines.request();
  const std::size_t least = arrival == Arrival::live ? 4 : kHeadRows;
  std::vector<HeadLine> head;
  std::optional<Table> table;
  lines.start_preview();
  refuse_other_formats(lines.first_bytes(), request);
  for (bool more = true; more;) {
    const std::size_t wanted = head.size() + std::max(least, std::min(head.size(), kHeadRows) / 4);
    while (more && head.size() < wanted) {
      const auto line = lines.preview_is_full() ? std::nullopt : lines.next();
      more = line && head.size() < kMostBacklogRows;
      if (line && !trim(line->text).empty())
        head.push_back({std::string(line->text), line->number});
    }
    if (head.empty()) request.refuse("is empty");
    table = table_past_backlog(head, request);
    if (table ? 2 * head.size() >= least && shows_its_layout(*table, request)
              : head.size() >= kHeadRows)
      break;
  }
  lines.end_preview();
  if (lines.cut_a_line() && !(table && (table->one_line || table->transposed)) &&
      (!table || head.size() < 3)) {
    request.refuse(head.back().number, fmt::format("is past the limit of {} bytes", kMaxLineBytes));
  }
  if (!table) {
    request.refuse(fmt::format("has no samples: no row of numbers follows line {}, '{}'",
                               head.front().number, printable(head.front().text)));
  }
  return std::move(*table);
}

class TextRows final : public Rows {
 public:
  TextRows(LineReader lines, Table table, Layout layout)
      : lines_(std::move(lines)),
        table_(std::move(table)),
        layout_(std::move(layout)),
        splitter_(table_.one_line ? kNoDelimiter : table_.delimiter) {
    if (table_.one_line) lines_.also_cut_at(table_.delimiter);
    for (Column& column : table_.columns) {
      column.cells = {};
      column.values = {};
    }
    if (is_plain())
      plain_ = {table_.delimiter, table_.columns.front().decimal, table_.columns.size()};
  }

  std::size_t read(std::span<Frame> rows) override {
    const std::size_t count = expects_plain_row_ ? read_plain_rows(rows) : 0;
    return count == 0 && read_any_row(rows.front()) ? 1 : count;
  }

 private:
  /// Those since the last row of samples.
  struct EmptyRows {
    double of_cells = 0;
    double blank = 0;
  };

  /// Whether `PlainRows` reads this table's rows as the splitter and `number` would.
  [[nodiscard]] bool is_plain() const {
    const char decimal = table_.columns.front().decimal;
    return !table_.one_line && decimal != table_.delimiter &&
           std::ranges::all_of(table_.columns, [decimal](const Column& column) {
             return column.kind == Column::Kind::number && column.decimal == decimal;
           });
  }

  /// The quick way, for rows of plain numbers that follow a row.
  std::size_t read_plain_rows(std::span<Frame> rows) {
    const std::size_t columns = plain_->columns;
    numbers_.resize(rows.size() * columns);
    std::string_view text = lines_.whole_lines();
    std::size_t count = plain_->take(text, numbers_);
    for (std::size_t i = 0; i < count; ++i) {
      if (fill(rows[i], &numbers_[i * columns])) continue;
      // That row is left to the slow way, which says what is wrong with it.
      text = lines_.whole_lines();
      count = plain_->take(text, std::span(numbers_).first(i * columns));
    }
    if (count > 0) lines_.skip_lines(count, text);
    return count;
  }

  bool fill(Frame& frame, const double* numbers) {
    if (const auto column = layout_.time_column) {
      frame.time_s = numbers[*column] * layout_.time_unit_s;
      if (std::abs(frame.time_s) > kLatestS) return false;
    } else {
      const auto counter = layout_.counter_column;
      frame.time_s = counter ? numbers[*counter] / layout_.counter_stride : ++samples_;
    }
    for (std::size_t c = 0; c < layout_.channels.size(); ++c) {
      frame.pulse[c] = sample(numbers[layout_.channels[c]]);
    }
    for (const RoleChannel& role : layout_.roles) role.fill(frame, numbers[role.index]);
    frame.clock_stepped = layout_.step_column && numbers[*layout_.step_column] == 1;
    return true;
  }

  bool read_any_row(Frame& frame) {
    EmptyRows empty;
    while (const auto line = lines_.next()) {
      if (line->number < table_.first_line || is_comment(line->text)) continue;
      const Cells cells = splitter_.split_logged(line->text);
      if (cells.empty() && !is_missing_sample(*line)) {
        ++(table_.delimiter != ' ' && line->text.find(table_.delimiter) != std::string_view::npos
               ? empty.of_cells
               : empty.blank);
        continue;
      }
      if (!table_.header.empty() && line->text == table_.header) {
        // Two files were joined. Without times, nothing says that the second follows at once.
        restarted_ = !layout_.time_column;
        continue;
      }
      if (const auto cause = read_row(cells, frame)) {
        note_stray(line->number, *cause);
        continue;
      }
      if (stray_) lines_.request().refuse(stray_->number, stray_->text);
      if (table_.one_line && line->number > table_.first_line) {
        lines_.request().refuse(line->number,
                                fmt::format("has more samples, after a line that is too long to "
                                            "read as one series of several: {}",
                                            kReadInPython));
      }
      frame.clock_stepped =
          std::exchange(restarted_, false) || value_in(cells, layout_.step_column) == 1;
      if (layout_.counter_column) {
        frame.time_s = value_in(cells, layout_.counter_column) / layout_.counter_stride;
      } else if (!layout_.time_column) {
        frame.time_s = samples_ += 1 + samples_in(empty, line->number);
      }
      expects_plain_row_ = plain_.has_value();
      return true;
    }
    expects_plain_row_ = false;
    return false;
  }

  [[nodiscard]] double sample(double value) const {
    return !std::isfinite(value) || (layout_.counts_light && value <= 0) ? kMissing : value;
  }

  /// A row with no cells is skipped, unless it stands for a sample of the only column.
  [[nodiscard]] bool is_missing_sample(const Line& line) const {
    if (line.ended_at_mark && table_.delimiter != ' ') return true;
    return table_.columns.size() == 1 && trim(line.text) == "\"\"";
  }

  /// A few lines that are no rows may end a file, as a footer. Anywhere else they are damage.
  void note_stray(std::size_t line, const std::string& cause) {
    constexpr std::size_t kLongestFooter = 20;
    if (!stray_) stray_ = {cause, line};
    if (++strays_ > kLongestFooter) lines_.request().refuse(stray_->number, stray_->text);
  }

  [[nodiscard]] std::optional<double> number(std::string_view cell, std::size_t column) const {
    cell = split_label(cell).value;
    if (const auto value = parse_number(cell, table_.columns[column].decimal)) return value;
    // The first rows may have held only whole numbers.
    return says_missing(cell) ? kMissing : parse_any_number(cell);
  }

  /// A bad cell of motion or contact is a missing sample: the pulse is read without it.
  [[nodiscard]] double role_value(std::string_view cell, std::size_t column) const {
    if (const auto value = number(cell, column)) return *value;
    cell = split_label(cell).value;
    if (const std::string_view unit = unit_after_number(cell); !unit.empty()) {
      cell.remove_suffix(unit.size());
      return number(trim(cell), column).value_or(kMissing);
    }
    const std::string word = lower(cell);
    if (among(word, "true yes on t y")) return 1;
    return among(word, "false no off f n") ? 0 : kMissing;
  }

  [[nodiscard]] double value_in(Cells cells, std::optional<std::size_t> column) const {
    return column && *column < cells.size() ? role_value(cells[*column], *column) : kMissing;
  }

  /// With nothing else to time them by, rows of empty cells are missing samples. Blank lines are
  /// too, if there are enough for a hole.
  [[nodiscard]] double samples_in(EmptyRows empty, std::size_t next_line) const {
    constexpr std::size_t kFewestRows = 8;
    const auto adjoin = [](std::size_t above, std::size_t below) { return above + 1 == below; };
    if (empty.of_cells > 0 && table_.row_lines.size() >= kFewestRows &&
        std::ranges::adjacent_find(table_.row_lines, adjoin) == table_.row_lines.end()) {
      lines_.request().refuse(next_line - 1,
                              "an empty row follows each sample: take those rows out, or write NaN "
                              "in them if they are missing samples");
    }
    return empty.of_cells +
           (empty.blank > kMaxBridgedGapS * layout_.info.rate_hz ? empty.blank : 0);
  }

  /// Whether the cells are a footer's, though none that is read says so.
  [[nodiscard]] bool is_footer(Cells cells) const {
    if (cells.empty() || table_.columns.front().kind == Column::Kind::text) return false;
    if (number(cells.front(), 0) || parse_date(cells.front())) return false;
    return cells.size() <= layout_.channels.front() || says_total(cells.front());
  }

  /// Returns why the cells are no row, if they aren't.
  std::optional<std::string> read_row(Cells cells, Frame& frame) {
    const auto cell = [cells](std::size_t i) { return i < cells.size() ? cells[i] : ""; };
    if (const auto column = layout_.time_column) {
      const std::string_view text = cell(*column);
      const bool dated = table_.columns[*column].kind == Column::Kind::date && !says_missing(text);
      const auto time = dated ? clock_.seconds(text) : number(text, *column);
      if (!time)
        return fmt::format("'{}' in column {} is not a time", printable(text), *column + 1);
      frame.time_s = *time * layout_.time_unit_s;
      if (std::isfinite(frame.time_s) && std::abs(frame.time_s) > kLatestS) {
        return fmt::format("the time '{}' is past the limit of {} s", printable(text), kLatestS);
      }
    }
    for (std::size_t c = 0; c < layout_.channels.size(); ++c) {
      const std::size_t column = layout_.channels[c];
      const auto value = number(cell(column), column);
      if (!value) {
        return fmt::format("'{}' in column {} is not a number", printable(cell(column)),
                           column + 1);
      }
      frame.pulse[c] = sample(*value);
    }
    for (const RoleChannel& role : layout_.roles) {
      role.fill(frame, role_value(cell(role.index), role.index));
    }
    if (!layout_.time_column && is_footer(cells)) {
      return fmt::format("'{}' is not a number", printable(cells.front()));
    }
    // A further number means that two lines ran together, or that a comma split a value.
    if (cells.size() > table_.columns.size() && parse_any_number(cells[table_.columns.size()])) {
      return fmt::format("has {} values, and the rows above have {}", cells.size(),
                         table_.columns.size());
    }
    return std::nullopt;
  }

  LineReader lines_;
  Table table_;
  Layout layout_;
  CellSplitter splitter_;
  std::optional<PlainRows> plain_;
  std::vector<double> numbers_;
  bool expects_plain_row_ = false;
  DateClock clock_;
  /// The first line that was no row, and why.
  std::optional<HeadLine> stray_;
  std::size_t strays_ = 0;
  bool restarted_ = false;
  /// So far, in a file with neither times nor a counter.
  double samples_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_text(InputFile file, Arrival arrival,
                                  const std::optional<Sidecar>& sidecar) {
  LineReader lines(std::move(file));
  Table table = preview(lines, arrival);
  if (table.transposed) {
    lines = LineReader(transpose(std::move(lines), table));
    table = preview(lines, Arrival::stored);
    if (table.transposed) lines.request().refuse("has too few rows for so many columns");
  }
  const Request request = lines.request();
  const Layout layout = find_layout(table, request, sidecar);
  return timed_source(std::make_unique<TextRows>(std::move(lines), std::move(table), layout),
                      layout.info, layout.stamping, arrival, request);
}

}  // namespace samepulse::io
