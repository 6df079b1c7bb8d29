#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/request.hpp"

namespace samepulse::io {

/// A column, signal or variable that might hold the pulse, motion or contact.
struct Channel {
  std::string name;
  /// Its place in the file, counted from 0.
  std::size_t index = 0;
  /// The kind of sensor, where the file gives it apart from the name.
  std::string sensor = {};
  /// Likewise.
  std::string unit = {};
};

bool names_a_pulse(std::string_view name);
bool names_light(std::string_view name);
/// 'r', 'g' or 'b', for a name such as "G" or "mean_green".
std::optional<char> colour_of(std::string_view name);
/// Another sensor, a marker or a summary.
bool names_something_else(std::string_view name);
bool names_a_time(std::string_view name);
bool names_a_counter(std::string_view name);
bool names_a_sample_rate(std::string_view name);

/// The channel that the user named, or else those that hold a pulse wave. Refuses when there is
/// none, or when they can't be told from the rest.
std::vector<Channel> choose_channels(std::span<const Channel> channels, const Request& request);

/// Their names, fit to print.
std::vector<std::string> names_of(std::span<const Channel> channels);

}  // namespace samepulse::io
