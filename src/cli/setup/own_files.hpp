#pragma once

#include <filesystem>
#include <optional>
#include <string>

/// Changes to a user's files that can be undone exactly. A comment in each says what was done.
namespace samepulse::cli::setup {

/// Whether `put_file` wrote it, whatever has been done to it since.
bool is_ours(const std::filesystem::path& file);
/// Whether `put_file` would have to set a user's text aside.
bool holds_users_text(const std::filesystem::path& file);

/// Writes a file whose comments start with #. Gives where a user's text in its place was put.
std::optional<std::filesystem::path> put_file(const std::filesystem::path& file,
                                              const std::string& text);
/// Puts back what was there before. Gives where ours was put, if the user had changed it.
std::optional<std::filesystem::path> take_file_out(const std::filesystem::path& file);

bool has_our_line(const std::filesystem::path& file);
/// Adds a line to the end of a file, in place of any that we added before. A file that is missing
/// is made, with `start` above that.
void put_line(const std::filesystem::path& file, const std::string& line, const std::string& start);
void take_line_out(const std::filesystem::path& file, const std::string& start);

}  // namespace samepulse::cli::setup
