#include "cli/json_line.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace samepulse::cli {

std::string json_line(const std::vector<std::pair<std::string, JsonValue>>& fields) {
  nlohmann::ordered_json object;
  for (const auto& field : fields)
    std::visit([&](const auto& value) { object[field.first] = value; }, field.second);
  // File and channel names needn't be UTF-8.
  return object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

double rounded(double value) {
  return std::round(value * 1000) / 1000 + 0.0;
}

}  // namespace samepulse::cli
