#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

#include "io/source.hpp"
#include "sim/person.hpp"
#include "sim/sensor_spec.hpp"

/// Simulated frames as CSV, which the readers take with no flags.
namespace samepulse::sim {

/// A comment that labels the data as simulated and says what it shows, then the columns' names.
/// Like a row, it has no line end.
std::string text_head(const io::SourceInfo& info, const std::string& description);

std::string text_row(const io::SourceInfo& info, const Frame& frame);

/// A whole file.
std::string to_text(io::Source& source, const std::string& description);

struct DataSetSpec {
  /// People's seeds count up from this.
  std::uint64_t first_seed = 1;
  std::size_t people = 10;
  std::size_t sessions = 1;
  double duration_s = 300;
  SensorSpec token = camera_pulse();
  SensorSpec wearable = ring();
  std::function<Person(std::uint64_t seed, std::uint64_t session)> person =
      [](std::uint64_t seed, std::uint64_t session) { return Person(seed, session); };
};

/// Writes a token's and a wearable's file for each session, with guard.csv and match.csv. The
/// folder must be new or empty, and is left so on failure. Throws `InputError`.
void write_data_set(const std::filesystem::path& folder, const DataSetSpec& spec,
                    const std::function<void(std::size_t done, std::size_t total)>& progress);

}  // namespace samepulse::sim
