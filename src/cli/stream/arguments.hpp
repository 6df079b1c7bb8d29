#pragma once

#include "cli/terminal/command_line.hpp"
#include "platform/serial_port.hpp"

namespace samepulse::cli {

struct StreamArguments {
  std::string source;
  std::string url;
  std::optional<std::string> code;
  std::optional<std::string> credential;
  std::optional<std::string> authority;
  std::optional<double> start_s;
  std::optional<double> at_unix_s;
  io::ReadOptions read;
  platform::SerialOptions serial;
  bool json = false;
};

void declare_stream(terminal::Command program,
                    const std::function<terminal::Exit(const StreamArguments&)>& run);

}  // namespace samepulse::cli
