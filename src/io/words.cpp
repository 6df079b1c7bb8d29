#include "io/words.hpp"

#include <algorithm>

namespace samepulse::io {
namespace {

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

/// Bytes past ASCII count as letters, which keeps "µs" whole.
bool is_letter(char c) {
  return is_upper(c) || (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

/// The length of the printable UTF-8 character that `text` starts with, or 0.
std::size_t printable_length(std::string_view text) {
  const auto byte = [text](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  // These bounds leave out C1 controls, overlong forms, surrogates and what is beyond Unicode.
  const unsigned lowest = lead == 0xC2 || lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < lowest || byte(1) > highest) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (;;) {
    if (text.empty()) return text;
    if (text.front() == ' ' || text.front() == '\t') {
      text.remove_prefix(1);
    } else if (text.back() == ' ' || text.back() == '\t') {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      return text;
    }
  }
}

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_lower);
  return result;
}

std::vector<std::string> words_of(std::string_view name) {
  name = trim(name);
  std::vector<std::string> words;
  char previous = ' ';
  for (const char c : name) {
    if (is_letter(c)) {
      const bool hump = is_upper(c) && previous >= 'a' && previous <= 'z';
      if (!is_letter(previous) || hump) words.emplace_back();
      words.back() += to_lower(c);
    }
    previous = c;
  }
  return words;
}

bool among(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    const std::string_view entry = list.substr(0, list.find(' '));
    if (entry.ends_with('*') ? word.starts_with(entry.substr(0, entry.size() - 1))
                             : word == entry) {
      return true;
    }
    list.remove_prefix(std::min(list.size(), entry.size() + 1));
  }
  return false;
}

bool has_word(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [list](const auto& w) { return among(w, list); });
}

std::string printable(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::string result;
  while (!text.empty() && result.size() < kLongest) {
    const std::size_t length = printable_length(text);
    result += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? result : result + "...";
}

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t kMost = 40;
  std::string result;
  for (const std::string& name : names.first(std::min(names.size(), kMost))) {
    result += (result.empty() ? "" : ", ") + printable(name);
  }
  return names.size() > kMost ? result + ", ..." : result;
}

}  // namespace samepulse::io
