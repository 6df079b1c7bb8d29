#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/text/sidecar.hpp"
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

/// Reads a sidecar, or else a start and Empatica's rate, OpenSignals' JSON, a list of channels, and
/// a line such as "Sample rate: 100". It names the columns where these do, and takes what is no
/// sample out of the rows.
Preamble read_preamble(Table& table, const std::optional<Sidecar>& sidecar, const Request& request);

}  // namespace samepulse::io
