#pragma once

#include <string>

#include "cli/terminal/command_line.hpp"
#include "platform/serial_port.hpp"

namespace samepulse::cli {

/// Declares rate, channel, polarity and time-unit, each after `prefix`: "--", or "--token-" for
/// the first file of a match. `options` must live until the command has run.
void add_read_flags(terminal::Command command, io::ReadOptions& options,
                    const std::string& prefix = "--");

/// `--baud`, for a serial port.
void add_serial_flags(terminal::Command command, platform::SerialOptions& options);

}  // namespace samepulse::cli
