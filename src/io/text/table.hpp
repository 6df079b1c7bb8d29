#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/request.hpp"
#include "io/text/cells.hpp"

namespace samepulse::io {

/// A line among the first of a file that isn't blank.
struct HeadLine {
  std::string text;
  std::size_t number = 0;
};

struct Column {
  enum class Kind { text, number, date };

  /// Empty where the file has none.
  std::string name;
  /// From a row of units, or from its cells.
  std::string unit;
  Kind kind = Kind::text;
  char decimal = '.';
  /// Its cells in the first rows, and their numbers or seconds of the day. NaN where they have
  /// none.
  std::vector<std::string> cells;
  std::vector<double> values;
};

/// How a text file is laid out, and its first rows. It says nothing of what the columns mean.
struct Table {
  char delimiter = ',';
  /// All samples stand on one line.
  bool one_line = false;
  /// Each series has a long line of its own. There are no `columns` then.
  bool transposed = false;
  /// The lines above the first row, and the one among them that names the columns.
  std::vector<HeadLine> preamble;
  std::string header;
  /// Where the rows start, and the line of each that gave its cells to `columns`.
  std::size_t first_line = 0;
  std::vector<std::size_t> row_lines;
  std::vector<Column> columns;

  /// Takes those of the first rows, counted from 0, out of `row_lines` and `columns`.
  void drop_rows(const std::function<bool(std::size_t)>& unwanted);
};

/// Empty when the lines hold no row of numbers.
std::optional<Table> find_table(std::span<const HeadLine> head, const Request& request);

}  // namespace samepulse::io
