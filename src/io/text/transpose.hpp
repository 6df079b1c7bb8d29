#pragma once

#include "io/text/lines.hpp"
#include "io/text/table.hpp"

namespace samepulse::io {

/// A copy in memory of a file that has a row for each series, with a column for each instead.
InputFile transpose(LineReader lines, const Table& table);

}  // namespace samepulse::io
