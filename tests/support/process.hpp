#pragma once

#include <string>
#include <vector>

namespace samepulse::test {

struct Outcome {
  /// 128 plus the signal's number, if one ended the process.
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// The path of one of the project's built programs.
std::string program(const std::string& name);

/// The start of a command that can reach neither the screen, the buses, the journal nor the models
/// of whoever runs the tests. It has that folder in their place.
std::vector<std::string> apart_from_the_desktop(const std::string& folder);

/// Runs a program from PATH, with no shell, apart from the desktop, and with `input` on its
/// standard input. `environment` holds NAME=value settings.
Outcome run(const std::vector<std::string>& arguments, const std::string& input = "",
            const std::vector<std::string>& environment = {});

/// Runs the built `samepulse`.
Outcome samepulse(std::vector<std::string> arguments, const std::string& input = "",
                  const std::vector<std::string>& environment = {});

}  // namespace samepulse::test
