#pragma once

#include <span>

#include "io/roles.hpp"
#include "io/serial/fields.hpp"

namespace samepulse::io::serial {

inline constexpr std::string_view kNoWaveform =
    "sends a heart rate, which carries no waveform: a pulse wave (PPG) of at least 8 samples a "
    "second is needed, so print the sensor's raw values";

/// A line that was read, and when it came.
struct HeardLine {
  Fields fields;
  double arrived_s = 0;
  /// Its place among the lines that stood for samples, garbled ones included.
  double place = 0;
};

/// What the columns of a sketch's lines mean.
struct Layout {
  /// A line that can't be `fitted_to` these is no sample.
  std::vector<std::string> labels;
  std::vector<std::size_t> channels;
  std::vector<RoleChannel> roles;
  /// Without one, lines are counted.
  std::optional<std::size_t> time_column;
  /// The seconds in a step of the time column, or else from line to line.
  double tick_s = 0;
  /// That is only an estimate from the arrivals.
  bool tick_is_measured = false;
  SourceInfo info;
};

/// From the first lines, which all have the same labels, and the names in a header if there was
/// one. Refuses lines that hold no pulse wave. Empty if they came in one batch, and nothing
/// else tells their rate.
std::optional<Layout> find_layout(std::span<const HeardLine> head,
                                  const std::vector<std::string>& header, double now_s,
                                  const Request& request);

}  // namespace samepulse::io::serial
