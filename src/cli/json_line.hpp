#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace samepulse::cli {

using JsonValue = std::variant<std::nullptr_t, bool, double, std::string, std::vector<double>,
                               std::vector<std::string>, std::vector<std::pair<double, double>>>;

/// One object on one line, with its keys in order. It keeps nlohmann-json in one file.
std::string json_line(const std::vector<std::pair<std::string, JsonValue>>& fields);

/// To thousandths, which for times is finer than anything that is measured.
double rounded(double value);

}  // namespace samepulse::cli
