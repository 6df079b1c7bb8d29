#pragma once

#include <memory>

#include "io/request.hpp"

namespace samepulse::python {

/// A column of a table in memory, which it doesn't own.
struct Column {
  std::string name;
  std::span<const double> values;
  /// For a column of dates, the Unix time from which its values count seconds.
  std::optional<double> origin_s;
};

/// Finds the clock and the channels, and mends the times, just as for delimited text. Throws
/// `io::InputError`.
std::unique_ptr<io::Source> open_columns(std::vector<Column> columns, const io::Request& request);

}  // namespace samepulse::python
