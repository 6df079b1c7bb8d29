#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace samepulse {

/// A row of a table of reasons: a stable code for programs, and a sentence for people.
template <typename Reason>
struct ReasonWords {
  Reason reason;
  std::string_view code;
  std::string_view sentence;
};

/// Whether every reason up to `last` can serve as its own row's index.
template <typename Reason, std::size_t Count>
constexpr bool lists_each_in_order(const std::array<ReasonWords<Reason>, Count>& table,
                                   Reason last) {
  for (std::size_t i = 0; i < Count; ++i) {
    if (static_cast<std::size_t>(table[i].reason) != i) return false;
  }
  return table.back().reason == last;
}

}  // namespace samepulse
