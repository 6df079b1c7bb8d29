#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace samepulse::python {

struct Value;
using List = std::vector<Value>;
using Dict = std::vector<std::pair<std::string, Value>>;

/// A result on its way to Python, which can be built without the GIL. A vector of numbers becomes
/// a memoryview, for `numpy.frombuffer`.
struct Value {
  std::variant<std::monostate, bool, double, std::string, std::vector<double>, std::vector<float>,
               std::vector<std::uint8_t>, List, Dict>
      held;

  Value() = default;
  template <typename Held>
    requires std::is_arithmetic_v<Held>
  Value(Held number) : held(number) {}
  Value(std::string text) : held(std::move(text)) {}
  Value(std::string_view text) : held(std::string(text)) {}
  template <typename Item>
  Value(std::vector<Item> items) : held(std::move(items)) {}
  Value(const std::vector<std::string>& texts) : held(List(texts.begin(), texts.end())) {}
  Value(std::optional<double> number) {
    if (number) held = *number;
  }
};

/// A `Dict` that moves its values in, as a braced list can't: `record("a", 1.0, "b", true)`.
inline void add_fields(Dict& /*dict*/) {}
void add_fields(Dict& dict, const char* key, auto&& value, auto&&... more) {
  dict.emplace_back(key, std::forward<decltype(value)>(value));
  add_fields(dict, std::forward<decltype(more)>(more)...);
}
Dict record(auto&&... fields) {
  Dict dict;
  add_fields(dict, std::forward<decltype(fields)>(fields)...);
  return dict;
}

/// What `part` gives for each item.
template <typename Item = Value>
std::vector<Item> each(const auto& items, auto part) {
  std::vector<Item> parts;
  parts.reserve(std::size(items));
  for (const auto& item : items) parts.emplace_back(std::invoke(part, item));
  return parts;
}

}  // namespace samepulse::python
