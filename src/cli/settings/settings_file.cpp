#include "cli/settings/settings_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "cli/settings/toml.hpp"
#include "io/input_error.hpp"

namespace samepulse::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestFileBytes = 64'000;

template <typename Value>
const Value& held(const Setting& setting, const char* otherwise) {
  if (!std::holds_alternative<Value>(setting.value)) setting.refuse(otherwise);
  return std::get<Value>(setting.value);
}

void take_value(const toml::node& node, Setting& setting) {
  const toml::array* const list = node.as_array();
  if (node.is_boolean()) setting.value = node.ref<bool>();
  if (const auto number = node.value<double>(); number && node.is_number()) setting.value = *number;
  if (node.is_string()) setting.value = node.ref<std::string>();
  if (list == nullptr || (!list->empty() && !list->is_homogeneous<std::string>())) return;
  Setting::Texts texts;
  for (const toml::node& word : *list) texts.push_back(word.ref<std::string>());
  setting.value = texts;
}

/// No file has a table within a table.
Setting::Table settings_of(const toml::table& table, const fs::path& file, bool is_top) {
  Setting::Table settings;
  for (const auto& [written, node] : table) {
    Setting setting{
        file, node.source().begin.line, std::string(written.str()), io::lower(written.str()), {}};
    std::ranges::replace(setting.key, '_', '-');
    if (std::ranges::count(settings, setting.key, &Setting::key) > 0)
      setting.refuse("is set twice");
    take_value(node, setting);
    if (is_top && node.is_table()) setting.value = settings_of(*node.as_table(), file, false);
    settings.push_back(std::move(setting));
  }
  return settings;
}

}  // namespace

void Setting::refuse(const std::string& fault) const {
  throw io::InputError(
      fmt::format("{}, line {}: '{}' {}", file.string(), line, io::printable(written), fault));
}

bool Setting::flag() const {
  return held<bool>(*this, "must be true or false");
}

double Setting::number(double lowest, double highest) const {
  const double* const number = std::get_if<double>(&value);
  if (number == nullptr || std::clamp(*number, lowest, highest) != *number)
    refuse(fmt::format("must be a number from {} to {}", lowest, highest));
  return *number;
}

const std::string& Setting::text() const {
  return held<std::string>(*this, "must be text in quotes");
}

std::string Setting::path() const {
  const char* const home = std::getenv("HOME");
  const bool at_home = home != nullptr && text().starts_with("~/");
  return at_home ? fs::path(home) / text().substr(2) : file.parent_path() / text();
}

const Setting::Texts& Setting::texts() const {
  return held<Texts>(*this, R"(must list texts in quotes, as in ["one", "another"])");
}

const Setting::Texts& Setting::command() const {
  const Texts* const words = std::get_if<Texts>(&value);
  if (words == nullptr || words->empty())
    refuse(R"(must list a program and its arguments, as in ["notify-send", "Locked"])");
  return *words;
}

std::optional<std::string> Setting::session() const {
  if (std::holds_alternative<std::string>(value)) return text();
  if (held<bool>(*this, "must be true, false or a session's id in quotes")) return "";
  return std::nullopt;
}

const Setting::Table& Setting::table() const {
  return held<Table>(*this, "must be a table, with its name in square brackets");
}

Setting::Table read_settings(const fs::path& file) try {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (!error && ::access(file.c_str(), R_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw io::InputError(file.string() + ": can't be read: " + error.message());
  if (size > kLargestFileBytes) throw io::InputError(file.string() + ": is over 64 kB");
  return settings_of(toml::parse_file(file.string()), file, true);
} catch (const toml::parse_error& error) {
  throw io::InputError(fmt::format("{}, line {}: not TOML in UTF-8: {}", file.string(),
                                   error.source().begin.line, error.description()));
}

Setting::Table read_settings_leniently(const fs::path& file) try {
  return read_settings(file);
} catch (const io::InputError&) {
  std::string text(kLargestFileBytes, '\n');
  std::ifstream(file).read(text.data(), std::ssize(text));
  std::istringstream lines(text);
  Setting::Table settings;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    try {
      for (Setting& setting : settings_of(toml::parse(line), file, true))
        settings.push_back(std::move(setting));
    } catch (const std::exception&) {
      settings.push_back({file, 0, line, io::lower(line.substr(0, line.find_first_of("=#"))), {}});
    }
  }
  return settings;
}

std::string toml_text(const std::string& text) try {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool plain = letter >= ' ' && letter != '"' && letter != '\\' && letter != 0x7F;
    quoted += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\u{:04X}", letter);
  }
  quoted += '"';
  [[maybe_unused]] const toml::table read_back = toml::parse("text = " + quoted);
  return quoted;
} catch (const toml::parse_error&) {
  throw io::InputError(fmt::format("'{}' can't be saved: it is not UTF-8", io::printable(text)));
}

}  // namespace samepulse::cli
