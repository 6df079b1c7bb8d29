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

/// Runs a program from PATH, with no shell, and `input` on its standard input. `environment` holds
/// NAME=value settings. SAMEPULSE_MODELS is an empty folder unless it is among them.
Outcome run(const std::vector<std::string>& arguments, const std::string& input = "",
            const std::vector<std::string>& environment = {});

/// Runs the built `samepulse`.
Outcome samepulse(std::vector<std::string> arguments, const std::string& input = "",
                  const std::vector<std::string>& environment = {});

}  // namespace samepulse::test
