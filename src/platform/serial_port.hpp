#pragma once

#include <filesystem>
#include <memory>

#include "io/source.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::platform {

struct SerialOptions {
  std::size_t baud = 115'200;
  /// The source ends after so long without a sample. Without it, it waits as long as the port
  /// lasts.
  std::optional<double> longest_silence_s = {};
};

/// Whether the path is, or links to, a device that may be a serial port. It doesn't open it, which
/// would reset an Arduino.
bool is_serial_port(const std::filesystem::path& path);

/// Reads a line a sample, as Arduino sketches print. It returns once 2 s of lines have shown their
/// layout, and throws `InputError` if 10 s don't. Frames are timed on `boot_time_s`'s clock, with
/// the device's offset and drift taken out; only lines that come faster than real time run ahead of
/// it. `next` waits, passes over bad lines, and gives nothing once the port has gone. `trouble`
/// tells of the bad lines so far.
std::unique_ptr<io::Source> open_serial_port(const std::filesystem::path& path,
                                             const io::ReadOptions& options = {},
                                             const SerialOptions& serial = {});

}  // namespace samepulse::platform
