#include "api/python/columns.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "io/block_source.hpp"
#include "io/clock/timed_source.hpp"
#include "io/text/layout.hpp"

namespace samepulse::python {
namespace {

/// As for text.
constexpr double kLatestS = 1e11;
constexpr std::size_t kMostBacklogRows = 16 * io::kHeadRows;

/// Some rows, as the reader of text sees a file's first.
io::Table head_of(const std::vector<Column>& columns, std::size_t first, std::size_t end) {
  io::Table table;
  table.first_line = first + 1;
  table.row_lines.resize(end - first);
  std::iota(table.row_lines.begin(), table.row_lines.end(), table.first_line);
  for (const Column& column : columns) {
    io::Column& head = table.columns.emplace_back();
    head.name = column.origin_s ? "time [s]" : column.name;
    head.kind = io::Column::Kind::number;
    for (const double value : column.values.subspan(first, end - first))
      head.values.push_back(std::isfinite(value) ? value + column.origin_s.value_or(0)
                                                 : io::kMissing);
  }
  return table;
}

io::Table head_past_backlog(const std::vector<Column>& columns, const io::Request& request) {
  const std::size_t rows = columns.front().values.size();
  for (std::size_t seen = io::kHeadRows;; seen *= 2) {
    const std::size_t first = io::backlog_rows(head_of(columns, 0, std::min(seen, rows)));
    io::Table table = head_of(columns, first, std::min(first + io::kHeadRows, rows));
    if (seen >= std::min(rows, kMostBacklogRows) || shows_its_layout(table, request)) return table;
  }
}

class ColumnRows final : public io::Rows {
 public:
  ColumnRows(std::vector<Column> columns, io::Layout layout, std::size_t first, io::Request request)
      : columns_(std::move(columns)),
        layout_(std::move(layout)),
        request_(std::move(request)),
        row_(first) {}

  std::size_t read(std::span<Frame> rows) override {
    rows = rows.first(std::min(rows.size(), columns_.front().values.size() - row_));
    for (Frame& frame : rows) {
      frame.time_s = layout_.time_column ? stamp_s() : count();
      frame.clock_stepped = layout_.step_column && cell(*layout_.step_column) == 1;
      for (std::size_t c = 0; c < layout_.channels.size(); ++c) {
        const double value = cell(layout_.channels[c]);
        const bool missing = !std::isfinite(value) || (layout_.counts_light && value <= 0);
        frame.pulse[c] = missing ? io::kMissing : value;
      }
      for (const io::RoleChannel& role : layout_.roles) role.fill(frame, cell(role.index));
      ++row_;
    }
    return rows.size();
  }

 private:
  [[nodiscard]] double cell(std::size_t column) const { return columns_[column].values[row_]; }

  [[nodiscard]] double stamp_s() const {
    const double time_s = cell(*layout_.time_column) * layout_.time_unit_s;
    if (std::isfinite(time_s) && std::abs(time_s) > kLatestS) {
      request_.refuse(fmt::format("row {}: the time {} is past the limit of {} s", row_,
                                  cell(*layout_.time_column), kLatestS));
    }
    return time_s;
  }

  [[nodiscard]] double count() const {
    const auto column = layout_.counter_column;
    return column ? cell(*column) / layout_.counter_stride : static_cast<double>(row_);
  }

  std::vector<Column> columns_;
  io::Layout layout_;
  io::Request request_;
  std::size_t row_;
};

}  // namespace

std::unique_ptr<io::Source> open_columns(std::vector<Column> columns, const io::Request& request) {
  if (columns.empty() || columns.front().values.empty()) request.refuse("has no samples");
  if (columns.size() > io::kMaxColumns) {
    request.refuse(
        fmt::format("has {} columns, past the limit of {}", columns.size(), io::kMaxColumns));
  }
  for (const Column& column : columns) {
    if (column.values.size() != columns.front().values.size())
      request.refuse("its columns differ in length");
  }
  io::Table table = head_past_backlog(columns, request);
  io::Layout layout = find_layout(table, request);
  if (layout.info.format == "delimited text") layout.info.format = "arrays";
  if (layout.time_column && columns[*layout.time_column].origin_s) {
    if (layout.time_unit_s != 1) request.refuse("its times are dates: leave out --time-unit");
    layout.info.calendar_offset_s = columns[*layout.time_column].origin_s;
  }
  return timed_source(
      std::make_unique<ColumnRows>(std::move(columns), layout, table.first_line - 1, request),
      layout.info, layout.stamping, io::Arrival::stored, request);
}

}  // namespace samepulse::python
