#include "platform/desktop/kde_settings.hpp"

#include <fstream>
#include <sstream>

#include "io/user_folder.hpp"
#include "io/words.hpp"

namespace samepulse::platform::desktop {
namespace {

namespace fs = std::filesystem;

/// Each overrules the ones before. A unit may lack the variable to which Plasma adds kdedefaults.
std::vector<fs::path> settings_folders() {
  const fs::path own = io::user_folder("XDG_CONFIG_HOME", ".config").parent_path();
  const char* const named = std::getenv("XDG_CONFIG_DIRS");
  std::istringstream list(named != nullptr && *named != 0 ? named : "/etc/xdg");
  std::vector<fs::path> folders{own / "kdedefaults", own};
  for (std::string folder; std::getline(list, folder, ':');)
    folders.emplace(folders.begin(), folder);
  return folders;
}

}  // namespace

bool kde_asks_for_no_password() {
  bool asks = true;
  for (const fs::path& folder : settings_folders()) {
    std::ifstream file(folder / "kscreenlockerrc");
    bool is_final = false;
    std::string group;
    for (std::string text; std::getline(file, text);) {
      std::erase(text, '\r');
      const std::string_view line = io::trim(text);
      // With this mark on the file, the group or the key, no later file counts.
      const bool is_marked = line.find("[$i]") != std::string_view::npos;
      if (line.starts_with('[')) group = line;
      const bool is_our_group = group == "[Daemon]" || group == "[Daemon][$i]";
      const bool is_our_key =
          is_our_group && io::trim(line.substr(0, line.find_first_of("[="))) == "RequirePassword";
      if (is_our_key)
        asks = io::among(io::lower(io::trim(line.substr(line.find('=') + 1))), "true on yes 1");
      if (is_marked && (is_our_key || line == "[$i]" || line == "[Daemon][$i]")) is_final = true;
    }
    if (is_final) break;
  }
  return !asks;
}

}  // namespace samepulse::platform::desktop
