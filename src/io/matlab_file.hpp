#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "io/input_file.hpp"

namespace samepulse::io {

/// The most values that a MATLAB file may hold, since it is read whole.
inline constexpr std::size_t kMaxMatlabValues = 100'000'000;

/// A real scalar or vector of a MATLAB file. A matrix gives one for each line along its longer
/// side.
struct MatlabSeries {
  /// Its path through structs and cells, and its line of a matrix: "signal/pleth/y", "data:2".
  std::string name;
  std::vector<double> values;
};

/// Reads MATLAB 4, 5 and 7.3. matio and HDF5 take long to load, so the module `samepulse_matlab`
/// exports this.
using MatlabReader = std::vector<MatlabSeries> (*)(const std::filesystem::path& path,
                                                   const Request& request);

/// Refuses a MATLAB 5 file whose arrays claim more than they hold, or are past the limits. matio
/// believes such claims: it allocates for them, recurses, and gives memory that it never filled.
void check_matlab5(const InputFile& file);

}  // namespace samepulse::io
