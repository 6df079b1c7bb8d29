#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// What starts the guard with a desktop, and where it goes. They hold no text of the user's but the
/// program's path.
namespace samepulse::cli::setup {

/// Throws `io::InputError` for a path that some desktop would misread, however it is quoted.
void check_program(const std::filesystem::path& program);

std::filesystem::path unit_file();
std::string unit_text(const std::filesystem::path& program);

std::filesystem::path autostart_file();
std::string autostart_text(const std::filesystem::path& program);

/// The files that sway looks for, in its order.
std::vector<std::filesystem::path> sway_files();
/// The one that it reads, or else the one to make.
std::filesystem::path sway_file();
/// A file of the user's own hides the machine's.
inline constexpr const char* kSwayStart = "include /etc/sway/config\n";
std::string sway_line(const std::filesystem::path& program);

}  // namespace samepulse::cli::setup
