#include "platform/desktop/locker_arguments.hpp"

#include <algorithm>
#include <fstream>

#include "io/output_file.hpp"
#include "io/user_folder.hpp"
#include "platform/desktop/status_file.hpp"

namespace samepulse::platform::desktop {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

/// swaylock's letters that take no value, and so may have others after them.
constexpr const char* kSwitches = "deFfhkKLlnrtuv";

/// swaylock takes any start of an option's name that no other option shares.
bool stands_for(std::string_view option, std::string_view name, std::size_t shortest) {
  option = option.substr(0, option.find('='));
  return option.size() >= shortest && name.starts_with(option);
}

/// A grace is a fork's, and opens with no password.
bool hides_its_end(std::string_view option) {
  return stands_for(option, "daemonize", 2) || stands_for(option, "grace", 1) ||
         option.starts_with("grace");
}

std::vector<fs::path> usual_settings() {
  const char* const home = std::getenv("HOME");
  return {fs::path(home != nullptr ? home : "/") / ".swaylock/config",
          io::user_folder("XDG_CONFIG_HOME", ".config").parent_path() / "swaylock/config",
          "/etc/swaylock/config"};
}

/// A copy of the first that can be read, without those options, or else no settings.
std::string safe_copy(const std::vector<fs::path>& files) try {
  std::ifstream file;
  for (const fs::path& path : files) {
    if (!file.is_open()) file.open(path);
  }
  std::string kept;
  for (std::string line; std::getline(file, line);) {
    if (!hides_its_end(line)) kept += line + "\n";
  }
  const fs::path copy = runtime_folder() / "swaylock.conf";
  io::write_private_file(copy, kept);
  return copy;
} catch (const std::exception&) {
  return "/dev/null";
}

/// The last settings file that is named counts, so ours does, however the user has named theirs.
Command for_swaylock(const Command& command) {
  Command kept{command.front()};
  std::vector<fs::path> settings = usual_settings();
  for (std::size_t i = 1; i < command.size() && command[i] != "--"; ++i) {
    std::string word = command[i];
    const std::string next = i + 1 < command.size() ? command[i + 1] : "";
    if (word.starts_with("--")) {
      if (hides_its_end(word.substr(2))) continue;
      if (stands_for(word.substr(2), "config", 3)) {
        const std::size_t equals = word.find('=');
        settings = {equals != std::string::npos ? word.substr(equals + 1) : next};
      }
    } else if (word.starts_with('-')) {
      const std::size_t end = std::min(word.find_first_not_of(kSwitches, 1), word.size());
      std::string switches = word.substr(0, end);
      const std::string rest = word.substr(end);
      if (rest.starts_with('C')) settings = {rest.size() > 1 ? rest.substr(1) : next};
      std::erase(switches, 'f');
      word = switches + rest;
    }
    if (word != "-") kept.push_back(word);
  }
  kept.insert(kept.end(), {"--config", safe_copy(settings)});
  return kept;
}

}  // namespace

bool is_known_locker(const std::string& program) {
  return std::ranges::count(kKnownLockers, fs::path(program).filename().string()) > 0;
}

Command until_password(Command command) {
  const fs::path name = fs::path(command.front()).filename();
  if (name == "i3lock") command.emplace_back("--nofork");
  return name == "swaylock" ? for_swaylock(command) : command;
}

}  // namespace samepulse::platform::desktop
