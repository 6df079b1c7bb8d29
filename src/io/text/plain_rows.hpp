#pragma once

#include <span>
#include <string_view>

namespace samepulse::io {

/// Lines that hold nothing but plain numbers, as most rows do.
struct PlainRows {
  char delimiter;
  char decimal;
  std::size_t columns;

  /// Takes such lines off the start of `text`, which holds whole lines, while they fit into
  /// `numbers`. Returns how many.
  std::size_t take(std::string_view& text, std::span<double> numbers) const;
};

}  // namespace samepulse::io
