#pragma once

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/process.hpp"

namespace samepulse::test {

/// Each line of a program's standard output.
inline std::vector<nlohmann::json> json_lines(const Outcome& outcome) {
  std::vector<nlohmann::json> lines;
  std::istringstream text(outcome.out);
  for (std::string line; std::getline(text, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

}  // namespace samepulse::test
