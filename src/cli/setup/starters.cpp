#include "cli/setup/starters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/settings/guard_options.hpp"
#include "platform/desktop/user_manager.hpp"
#include "platform/policy_file.hpp"

namespace samepulse::cli::setup {
namespace {

namespace fs = std::filesystem;

/// packaging/samepulse-guard.service.
constexpr const char* kUnit =
#include "guard_unit.inc"
    ;

fs::path config_folder() {
  return setup_file().parent_path().parent_path();
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

void check_program(const fs::path& program) {
  const std::string path = program;
  toml_text(path);
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7F; };
  if (path.find_first_of("\"'`\\=") != std::string::npos || std::ranges::any_of(path, is_control)) {
    throw io::InputError(fmt::format(
        "{}: no desktop can start a program with a quote, \\ or = in its path: move or install it",
        path));
  }
}

fs::path unit_file() {
  return config_folder() / "systemd/user" / platform::desktop::kGuardUnit;
}

/// With the colon, $ is no variable.
std::string unit_text(const fs::path& program) {
  const std::string path = replaced(program, "%", "%%");
  return replaced(replaced(kUnit, "ExecStart=samepulse", fmt::format(R"(ExecStart=":{}")", path)),
                  "ExecStopPost=-samepulse", fmt::format(R"(ExecStopPost="-:{}")", path));
}

fs::path autostart_file() {
  return config_folder() / "autostart/samepulse-guard.desktop";
}

/// GLib looks for the first word on the disk before it has undone %%.
std::string autostart_text(const fs::path& program) {
  return fmt::format(
      "[Desktop Entry]\nType=Application\nName=samepulse guard\n"
      "Comment=Locks the screen when the sensor leaves you\nExec=env \"{}\" start\n",
      replaced(replaced(program, "%", "%%"), "$", R"(\\$)"));
}

std::vector<fs::path> sway_files() {
  const char* const named = std::getenv("HOME");
  const fs::path home = named != nullptr ? named : "/";
  return {home / ".sway/config", config_folder() / "sway/config", home / ".i3/config",
          config_folder() / "i3/config"};
}

fs::path sway_file() {
  const auto files = sway_files();
  const auto found = std::ranges::find_if(files, platform::may_exist);
  return found != files.end() ? *found : files[1];
}

/// sway puts in its own variables, even within quotes. None has a name that starts with a quote.
std::string sway_line(const fs::path& program) {
  return fmt::format("exec '{}' start", replaced(program, "$", "$''"));
}

}  // namespace samepulse::cli::setup
