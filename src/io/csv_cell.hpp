#pragma once

#include <string>
#include <string_view>

namespace samepulse::io {

/// Text as a cell of a CSV file. A spreadsheet would run a cell that starts like a formula, and one
/// that splits at semicolons starts a cell after each, quoted or not. An apostrophe stops both.
inline std::string text_cell(std::string_view text) {
  std::string cell;
  char before = '\0';
  for (const char letter : text) {
    const std::string_view risky = cell.empty() ? "=+-@\t\r" : before == ';' ? "=+-@\t\r\"" : "";
    if (risky.find(letter) != std::string_view::npos) cell += '\'';
    cell.append(letter == '"' ? 2 : 1, letter);
    before = letter;
  }
  return cell.find_first_of(",;\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace samepulse::io
