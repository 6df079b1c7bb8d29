#pragma once

#include <set>

#include "cli/flags.hpp"
#include "cli/settings/settings_file.hpp"
#include "jobs/guard_settings.hpp"

namespace samepulse::cli {

/// What `guard` takes from its flags, the user's files and the administrator's alike.
struct GuardOptions : jobs::GuardSettings {
  std::optional<std::string> sensor;
  platform::SerialOptions serial;
  ActionFlags actions;
  /// The keys that were set, for those whose default can't be told from no value.
  std::set<std::string> given;

  /// Call it once the command's flags have been read into these.
  void note_given(const terminal::Command& command);
  /// Each key replaces what was set. Throws `io::InputError`, also for a key that it doesn't know.
  void take(const Setting::Table& settings);
  /// With what these leave open taken from `base`.
  [[nodiscard]] GuardOptions over(const GuardOptions& base) const;
  /// As the lines of a file, for what was set.
  [[nodiscard]] std::string as_toml() const;
};

/// In ~/.config/samepulse: what `setup` saves, and the user's own, which overrules that.
std::filesystem::path setup_file();
std::filesystem::path guard_file();

/// The word of a flag for one of its values.
template <typename Value>
std::string word_for(Value value, const std::vector<std::pair<std::string, Value>>& words) {
  for (const auto& [word, meaning] : words) {
    if (meaning == value) return word;
  }
  return {};
}

}  // namespace samepulse::cli
