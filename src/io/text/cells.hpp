#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace samepulse::io {

/// The delimiter of a file with one value to a line, in which a comma is a decimal mark.
inline constexpr char kNoDelimiter = '\0';

using Cells = std::span<const std::string_view>;

/// Cuts lines into trimmed, unquoted cells. As a delimiter, a space stands for any run of blanks.
class CellSplitter {
 public:
  explicit CellSplitter(char delimiter);

  /// Empty cells at the end are dropped, so an empty row has none. Valid until the next call.
  Cells split(std::string_view line);

  /// The same for a line of a recording. A time that a serial logger has set apart, as in
  /// "[1.25] 512", "512 [1.25]" or "12:00:01.250 -> 512", becomes the first cell.
  Cells split_logged(std::string_view line);

 private:
  void add_cell(const char* text, std::size_t length);

  char delimiter_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::string text_;
  std::vector<std::string_view> cells_;
};

/// Whether a line starts with #, % or //.
bool is_comment(std::string_view line);

/// Whether a cell could stand in a row of units. An empty one could.
bool is_unit(std::string_view cell);

/// What ends a cell such as "33.1 °C", if that is a unit of motion or contact.
std::string_view unit_after_number(std::string_view cell);

/// The parts of a cell such as "IR=5120" or "red:480", as serial plotters take them.
struct Labelled {
  std::string_view label;
  std::string_view value;
};
Labelled split_label(std::string_view cell);

}  // namespace samepulse::io
