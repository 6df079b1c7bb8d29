#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/request.hpp"

namespace samepulse::io {

struct WfdbSignal {
  std::size_t line = 0;
  std::string file;
  std::size_t format = 0;
  std::size_t per_frame = 1;
  /// How many frames late its samples are stored.
  std::size_t skew = 0;
  std::size_t byte_offset = 0;
  double gain = 0;
  double baseline = 0;
  std::string name;
  std::string unit;
};

struct WfdbSegment {
  std::size_t line = 0;
  /// Of a record in the same folder, or "~" for a gap.
  std::string name;
  std::size_t frames = 0;
};

struct WfdbHeader {
  /// Frames a second, or else the format's default.
  double rate_hz = 250;
  /// Empty when the record runs to the end of its signal files.
  std::optional<std::size_t> frames;
  /// Unix time.
  std::optional<double> start_s;
  /// A record has one or the other.
  std::vector<WfdbSignal> signals;
  std::vector<WfdbSegment> segments;
};

WfdbHeader read_wfdb_header(const std::filesystem::path& path, const Request& request);

}  // namespace samepulse::io
