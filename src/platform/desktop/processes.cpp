#include "platform/desktop/processes.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace samepulse::platform::desktop {
namespace {

std::ifstream open_file_of(pid_t process, const char* name) {
  return std::ifstream(fmt::format("/proc/{}/{}", process, name));
}

}  // namespace

std::vector<pid_t> processes() {
  std::vector<pid_t> all;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end;
       entry.increment(error)) {
    const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (id > 0) all.push_back(id);
  }
  return all;
}

std::uint64_t start_of(pid_t process) {
  constexpr int kFieldsBetweenNameAndStart = 19;
  std::string line;
  std::getline(open_file_of(process, "stat"), line, '\0');
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  for (int i = 0; i < kFieldsBetweenNameAndStart; ++i) fields >> line;
  std::uint64_t ticks = 0;
  return fields >> ticks ? ticks : UINT64_MAX;
}

std::string name_of_process(pid_t process) {
  std::string name;
  std::getline(open_file_of(process, "comm"), name);
  return name;
}

bool is_users_own(pid_t process) {
  std::ifstream status = open_file_of(process, "status");
  for (std::string line; std::getline(status, line) && !line.starts_with("State:\tZ");) {
    if (line.starts_with(fmt::format("Uid:\t{}\t", ::getuid()))) return true;
  }
  return false;
}

std::optional<std::vector<std::string>> environment_of(pid_t process) {
  std::ifstream file = open_file_of(process, "environ");
  if (!file) return std::nullopt;
  std::vector<std::string> settings;
  for (std::string setting; std::getline(file, setting, '\0');) settings.push_back(setting);
  return settings;
}

}  // namespace samepulse::platform::desktop
