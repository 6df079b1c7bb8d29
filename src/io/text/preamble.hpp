#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/text/table.hpp"

namespace samepulse::io {

/// What a file says of itself above its rows.
struct Preamble {
  std::string format = "delimited text";
  bool simulated = false;
  std::optional<double> rate_hz;
  /// The Unix time of the first row.
  std::optional<double> start_s;
  Polarity polarity = Polarity::automatic;
  /// The kind of sensor in each column, where it is given.
  std::vector<std::string> sensors;
};

/// Reads Empatica's start and rate lines, OpenSignals' JSON, or a line such as "Sample rate: 100".
/// It names the columns where these do, and takes Empatica's lines out of the rows.
Preamble read_preamble(Table& table);

}  // namespace samepulse::io
