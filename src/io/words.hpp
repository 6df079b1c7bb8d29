#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Small helpers for the names that people give to columns, signals and variables.
namespace samepulse::io {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);

/// A name's lower-case words, without its numbers: "LocalTime_2 [ms]" gives local, time, ms.
std::vector<std::string> words_of(std::string_view name);

/// Whether `word` is in a list that is separated by spaces. An entry that ends in * is a prefix.
bool among(std::string_view word, std::string_view list);

/// Whether any word of `name` is `among` the list.
bool has_word(std::string_view name, std::string_view list);

/// A file's text made safe to print: short, valid UTF-8, and free of control characters.
std::string printable(std::string_view text);

/// Names for a message: "RESP, PLETH, II".
std::string listed(std::span<const std::string> names);

}  // namespace samepulse::io
