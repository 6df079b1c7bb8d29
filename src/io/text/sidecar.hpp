#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/request.hpp"

namespace samepulse::io {

/// What BIDS says of a table that has neither a header nor times.
struct Sidecar {
  std::optional<double> rate_hz;
  std::vector<std::string> columns;
  /// One for each column, empty where none is given.
  std::vector<std::string> units;
};

/// From the JSON file of the table's name, and those that it inherits from further up its data
/// set. Empty unless they list its columns.
std::optional<Sidecar> find_sidecar(const std::filesystem::path& table, const Request& request);

}  // namespace samepulse::io
