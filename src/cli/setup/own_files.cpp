#include "cli/setup/own_files.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <fstream>
#include <sstream>

#include "io/input_error.hpp"
#include "io/output_file.hpp"
#include "platform/policy_file.hpp"

namespace samepulse::cli::setup {
namespace {

namespace fs = std::filesystem;
using platform::may_exist;

/// It goes on with how many of the file and its folders were made for it, and for a whole file with
/// a checksum.
constexpr std::string_view kMark = "# From `samepulse setup`, whose --remove takes it out. ";
constexpr std::string_view kEndMark = "# End of what `samepulse setup` added.\n";

/// Empty for what isn't a file.
std::string read(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return {};
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw io::InputError(file.string() + ": can't be read");
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

/// FNV-1a.
std::uint32_t checksum(std::string_view text) {
  std::uint32_t sum = 2'166'136'261;
  for (const unsigned char byte : text) sum = (sum ^ byte) * 16'777'619;
  return sum;
}

int count_made(const std::string& text) {
  const std::size_t at = text.find(kMark);
  return at == std::string::npos
             ? 0
             : static_cast<int>(std::strtol(text.c_str() + at + kMark.size(), nullptr, 10));
}

std::string marked(int made, std::string_view text) {
  return fmt::format("{}{}/{:08x}\n{}", kMark, made, checksum(text), text);
}

/// Gives how many of the file and its folders were missing.
int make_folders(const fs::path& file) {
  int missing = 0;
  for (fs::path path = file; !may_exist(path); path = path.parent_path()) ++missing;
  fs::create_directories(file.parent_path());
  return missing;
}

/// A folder that has come to hold something else stays.
void remove_with_folders(fs::path path, int made) {
  fs::remove(path);
  std::error_code not_empty;
  for (int i = 1; i < made; ++i) fs::remove(path = path.parent_path(), not_empty);
}

fs::path original_of(const fs::path& file) {
  return file.string() + ".before-setup";
}

fs::path set_aside(const fs::path& file) {
  fs::path place = is_ours(file) ? fs::path(file.string() + ".edited") : original_of(file);
  for (int i = 2; may_exist(place); ++i) place = fmt::format("{}.edited-{}", file.string(), i);
  fs::rename(file, place);
  return place;
}

/// With the line end before them, so that a last line which had none is left as it was.
std::string without_our_line(std::string text, const fs::path& file) {
  const std::size_t mark = text.find(kMark);
  if (mark == std::string::npos) return text;
  // The mark, our line and the end mark. Whatever else the user has put between them stays.
  const std::size_t ours = text.find('\n', mark) + 1;
  const std::size_t next = text.find('\n', ours) + 1;
  const std::size_t end = text.find(kEndMark, mark);
  if (end == std::string::npos || ours > end || next > end ||
      text.substr(mark, next - mark) != marked(count_made(text), text.substr(ours, next - ours))) {
    throw io::InputError(file.string() +
                         ": the lines that setup added have been changed: take them out by hand");
  }
  text.erase(end, kEndMark.size());
  const bool is_last = next == text.size();
  const bool after_empty_line = mark > 1 && text[mark - 2] == '\n';
  const std::size_t from = mark > 0 && (is_last || after_empty_line) ? mark - 1 : mark;
  return text.erase(from, next - from);
}

}  // namespace

bool is_ours(const fs::path& file) {
  return read(file).starts_with(kMark);
}

bool holds_users_text(const fs::path& file) {
  const std::string text = read(file);
  return may_exist(file) && text != marked(count_made(text), text.substr(text.find('\n') + 1));
}

std::optional<fs::path> put_file(const fs::path& file, const std::string& text) {
  const int made = is_ours(file) ? count_made(read(file)) : make_folders(file);
  const auto aside = holds_users_text(file) ? std::optional(set_aside(file)) : std::nullopt;
  io::write_file(file, marked(made, text));
  return aside;
}

std::optional<fs::path> take_file_out(const fs::path& file) {
  const int made = count_made(read(file));
  const auto aside = holds_users_text(file) ? std::optional(set_aside(file)) : std::nullopt;
  remove_with_folders(file, made);
  if (may_exist(original_of(file))) fs::rename(original_of(file), file);
  return aside;
}

bool has_our_line(const fs::path& file) {
  return read(file).find(kMark) != std::string::npos;
}

void put_line(const fs::path& file, const std::string& line, const std::string& start) {
  const std::string held = read(file);
  const std::string before = may_exist(file) ? without_our_line(held, file) : start;
  const int made = has_our_line(file) ? count_made(held) : make_folders(file);
  io::write_file(file, fmt::format("{}\n{}{}", before, marked(made, line + "\n"), kEndMark));
}

void take_line_out(const fs::path& file, const std::string& start) {
  const std::string held = read(file);
  const std::string left = without_our_line(held, file);
  const int made = count_made(held);
  made > 0 && left == start ? remove_with_folders(file, made) : io::write_file(file, left);
}

}  // namespace samepulse::cli::setup
