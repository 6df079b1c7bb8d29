#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "io/words.hpp"

namespace samepulse::cli {

/// One key of a TOML file. Each reader throws `io::InputError` for a value of another kind.
struct Setting {
  using Texts = std::vector<std::string>;
  using Table = std::vector<Setting>;

  std::filesystem::path file;
  std::size_t line = 0;
  std::string written;
  /// In lower case, and with dashes.
  std::string key;
  std::variant<std::monostate, bool, double, std::string, Texts, Table> value;

  [[noreturn]] void refuse(const std::string& fault) const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double lowest, double highest) const;
  [[nodiscard]] const std::string& text() const;
  /// Relative to the file, or with ~/ to the home folder.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] const Texts& texts() const;
  /// A program and its arguments.
  [[nodiscard]] const Texts& command() const;
  /// Empty for the user's desktop, and nothing for none.
  [[nodiscard]] std::optional<std::string> session() const;
  [[nodiscard]] const Table& table() const;

  template <typename Value>
  [[nodiscard]] Value choice(const std::vector<std::pair<std::string, Value>>& words) const {
    Texts known;
    for (const auto& [word, meaning] : words) {
      if (word == io::lower(text())) return meaning;
      known.push_back(word);
    }
    refuse("must be one of " + io::listed(known));
  }
};

/// Throws `io::InputError`, also for a file of over 64 kB. It keeps toml++ in one file.
Setting::Table read_settings(const std::filesystem::path& file);

/// What can be made of a file that may be wrong. Where it isn't TOML, each line is read by itself,
/// and one that can't be is a key with no value.
Setting::Table read_settings_leniently(const std::filesystem::path& file);

/// That text as a TOML value. Throws `io::InputError` unless it is UTF-8.
std::string toml_text(const std::string& text);

}  // namespace samepulse::cli
