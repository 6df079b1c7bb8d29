#include "io/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/request.hpp"
#include "io/text/cells.hpp"
#include "io/text/lines.hpp"
#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxManifestLines = 100'000;

/// "Token Rate", "token-rate" and "token_rate [Hz]" are all token_rate.
std::string column_key(std::string_view name) {
  const auto words = words_of(name.substr(0, name.find_first_of("[(")));
  std::string key = fmt::to_string(fmt::join(words, "_"));
  // Numbers are kept, or "file2" would be a second "file".
  if (const auto digit = name.find_first_of("0123456789"); digit != std::string_view::npos) {
    key += name.substr(digit);
  }
  if (key == "offset_s") return "offset";
  if (key.starts_with("wearable_")) key.erase(0, key.find('_') + 1);
  return key.ends_with("rate_hz") ? key.substr(0, key.rfind('_')) : key;
}

/// Goes through a manifest's rows, and gives the cells of the present one by their column's name.
class Manifest {
 public:
  Manifest(const fs::path& path, const std::string& kind, const std::vector<std::string>& required)
      : folder_(path.parent_path()), lines_(InputFile(path, {path.string(), {}})) {
    const std::string needed =
        fmt::format("a {} manifest has the columns {}", kind, listed(required));
    if (!find_header()) request().refuse("has no header row with a 'person' column: " + needed);
    for (const std::string& key : required) {
      if (has(key)) continue;
      const bool other_kind = has("file") || (has("token") && has("wearable"));
      refuse(fmt::format(
          "{}has no '{}' column: {}",
          other_kind && key != "session"
              ? fmt::format("this is a {} manifest, which ", has("file") ? "guard" : "match")
              : "",
          key, needed));
    }
  }

  /// Moves to the next row. Refuses a manifest that ends without one.
  bool next() {
    while (read_line()) {
      if (text_ == header_) continue;
      const Cells cells = splitter_.split(text_);
      cells_.assign(cells.begin(), cells.end());
      // A row that names a file is a row, even where its person is called "#3".
      if (cells.empty() || (is_comment(text_) && !looks_numbered()) || is_decoration()) continue;
      if (cells.size() > width_) {
        refuse(
            fmt::format("has {} cells under {} columns: put quotes round a cell that holds the "
                        "delimiter",
                        cells.size(), width_));
      }
      any_row_ = true;
      return true;
    }
    if (!any_row_) request().refuse("lists no recordings under its header");
    return false;
  }

  [[nodiscard]] std::string optional(const std::string& key) const {
    const auto column = static_cast<std::size_t>(std::ranges::find(keys_, key) - keys_.begin());
    if (std::ranges::count(keys_, key) > 1) {
      request().refuse(header_line_, fmt::format("has two '{}' columns", key));
    }
    return column < std::min(keys_.size(), cells_.size()) ? cells_[column] : "";
  }

  [[nodiscard]] std::string required(const std::string& key) const {
    std::string cell = optional(key);
    if (cell.empty()) refuse(fmt::format("its '{}' is empty", key));
    return cell;
  }

  /// Refuses one name in two letter cases, which would make a person their own stranger.
  std::string person() {
    std::string name = required("person");
    const std::string& known = people_.try_emplace(lower(name), name).first->second;
    if (known != name) {
      refuse(fmt::format(
          "'{}' is '{}' above: spell one person one way, or tell two apart by more than case",
          printable(name), printable(known)));
    }
    return name;
  }

  /// As it was first spelled in this column, whatever its letter case here.
  std::string label(const std::string& key) {
    const std::string typed = optional(key);
    return labels_.try_emplace({key, lower(typed)}, typed).first->second;
  }

  /// R and pandas write NA or NaN for a setting that was left open.
  [[nodiscard]] std::string setting(const std::string& key) const {
    const std::string cell = optional(key);
    return says_missing(cell) ? "" : cell;
  }

  [[nodiscard]] std::optional<double> number(const std::string& key,
                                             const std::string& cell) const {
    if (cell.empty()) return std::nullopt;
    const auto value = parse_any_number(cell);
    if (!value || !std::isfinite(*value)) {
      refuse(fmt::format("its '{}', '{}', is not a number", key, printable(cell)));
    }
    return value;
  }

  [[nodiscard]] std::optional<double> time_from(double earliest_s, const std::string& key,
                                                const std::string& cell) const {
    const auto time_s = number(key, cell);
    if (time_s && *time_s < earliest_s)
      refuse(fmt::format("its '{}', {}, is before {} s", key, *time_s, earliest_s));
    return time_s;
  }

  /// The file in column `key`, with the settings in the columns that start with `prefix`.
  [[nodiscard]] Entry entry(const std::string& key, const std::string& prefix) const {
    Entry entry{.path = file(key), .options = {}};
    ReadOptions& options = entry.options;
    options.setting_prefix = prefix;
    const std::string rate = setting(prefix + "rate");
    options.rate_hz = number(prefix + "rate", rate);
    // No rate is as low as 1.000, so that mark sets thousands apart.
    for (const char decimal : {'.', ','}) {
      if (options.rate_hz && *options.rate_hz < kMinRateHz) {
        options.rate_hz = parse_number(rate, decimal).value_or(*options.rate_hz);
      }
    }
    if (options.rate_hz && (*options.rate_hz < kMinRateHz || *options.rate_hz > kMaxRateHz)) {
      refuse(fmt::format("its '{}rate', {}, is outside the limits of {} to {} Hz", prefix,
                         *options.rate_hz, kMinRateHz, kMaxRateHz));
    }
    if (auto name = setting(prefix + "channel"); !name.empty()) options.channel = std::move(name);
    options.time_unit = choice(prefix + "time_unit", time_unit_words());
    options.polarity = choice(prefix + "polarity", polarity_words()).value_or(Polarity::automatic);
    return entry;
  }

 private:
  [[nodiscard]] const Request& request() const { return lines_.request(); }
  [[noreturn]] void refuse(std::string_view cause) const { request().refuse(line_, cause); }
  [[nodiscard]] bool has(const std::string& key) const {
    return std::ranges::count(keys_, key) > 0;
  }

  /// A row of units under the header, or of totals. Neither names a file.
  [[nodiscard]] bool is_decoration() const {
    if (!optional("file").empty() || !optional("token").empty() || !optional("session").empty())
      return false;
    const auto first = std::ranges::find_if_not(cells_, &std::string::empty);
    return says_total(*first) || (!any_row_ && std::ranges::all_of(cells_, is_unit));
  }

  [[nodiscard]] bool looks_numbered() const {
    return cells_.size() > 2 && cells_[0].size() > 1 && parse_number(cells_[0].substr(1));
  }

  /// Reads a line into `text_`, and further ones while a quoted cell is open.
  bool read_line() {
    auto line = lines_.next();
    if (!line) return false;
    line_ = line->number;
    if (line_ > kMaxManifestLines) {
      refuse(fmt::format("is past the limit of {} lines", kMaxManifestLines));
    }
    text_ = line->text;
    while (opens_quote() && std::ranges::count(text_, '"') % 2 == 1) {
      line = lines_.next();
      if (!line || text_.size() > kMaxLineBytes) refuse("has a quote that is never closed");
      text_.append(" ").append(line->text);
    }
    return true;
  }

  [[nodiscard]] bool opens_quote() const {
    return !is_comment(text_) && (text_.starts_with('"') ||
                                  text_.find(std::string{delimiter_, '"'}) != std::string::npos);
  }

  /// Skips titles, and takes the delimiter that sets the word "person" apart.
  bool find_header() {
    constexpr std::size_t kLongestTitle = 100;
    while (read_line() && line_ <= kLongestTitle) {
      if (trim(text_).starts_with("# ")) continue;
      for (const char delimiter : {',', ';', '\t', '|', ' '}) {
        splitter_ = CellSplitter(delimiter);
        keys_.clear();
        for (const auto cell : splitter_.split(text_)) keys_.push_back(column_key(cell));
        if (!has("person") || !(has("session") || has("file") || has("token"))) continue;
        // A title may speak of a person and a session too.
        if (delimiter == ' ' && !(has("session") && (has("file") || has("token")))) continue;
        delimiter_ = delimiter;
        header_ = text_;
        header_line_ = line_;
        width_ = keys_.size();
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] fs::path file(const std::string& key) const {
    const std::string cell = required(key);
    std::string from_windows = cell;
    std::ranges::replace(from_windows, '\\', '/');
    for (const std::string& name : {cell, from_windows, cell + ".hea"}) {
      std::error_code ignored;
      if (fs::is_regular_file(folder_ / name, ignored)) return folder_ / name;
    }
    refuse(fmt::format("its {} '{}' isn't there (paths start from the manifest's folder)", key,
                       printable(cell)));
  }

  template <typename Value>
  [[nodiscard]] std::optional<Value> choice(
      const std::string& key, const std::vector<std::pair<std::string, Value>>& words) const {
    const std::string cell = setting(key);
    if (cell.empty()) return std::nullopt;
    std::vector<std::string> allowed;
    for (const auto& [word, value] : words) {
      if (word == lower(cell)) return value;
      allowed.push_back(word);
    }
    refuse(fmt::format("its '{}', '{}', is none of {}", key, printable(cell), listed(allowed)));
  }

  fs::path folder_;
  LineReader lines_;
  char delimiter_ = ',';
  CellSplitter splitter_{','};
  std::string header_;
  std::size_t header_line_ = 0;
  std::size_t width_ = 0;
  std::vector<std::string> keys_;
  std::string text_;
  std::size_t line_ = 0;
  std::vector<std::string> cells_;
  bool any_row_ = false;
  /// Names by their lower case.
  std::map<std::string, std::string> people_;
  std::map<std::pair<std::string, std::string>, std::string> labels_;
};

}  // namespace

std::vector<TakeOffRow> read_take_offs(const fs::path& path) {
  Manifest manifest(path, "take-off", {"person", "file", "off_s"});
  std::vector<TakeOffRow> rows;
  while (manifest.next()) {
    TakeOffRow& row = rows.emplace_back();
    row.person = manifest.person();
    row.session = manifest.required("file");
    row.file = manifest.entry("file", "");
    const double off_s = manifest.time_from(0, "off_s", manifest.required("off_s")).value_or(0);
    row.times = {off_s, manifest.time_from(off_s, "at_rest_s", manifest.setting("at_rest_s")),
                 manifest.time_from(off_s, "back_on_s", manifest.setting("back_on_s"))};
  }
  return rows;
}

std::vector<GuardRow> read_guard_manifest(const fs::path& path) {
  Manifest manifest(path, "guard", {"person", "session", "file"});
  std::vector<GuardRow> rows;
  while (manifest.next()) {
    GuardRow& row = rows.emplace_back();
    row.person = manifest.person();
    row.session = manifest.required("session");
    row.file = manifest.entry("file", "");
    row.device = manifest.label("device");
    row.condition = manifest.label("condition");
  }
  return rows;
}

std::vector<MatchRow> read_match_manifest(const fs::path& path) {
  Manifest manifest(path, "match", {"person", "session", "token", "wearable"});
  std::vector<MatchRow> rows;
  while (manifest.next()) {
    MatchRow& row = rows.emplace_back();
    row.person = manifest.person();
    row.session = manifest.required("session");
    row.token = manifest.entry("token", "token_");
    row.wearable = manifest.entry("wearable", "");
    row.offset_s = manifest.number("offset", manifest.optional("offset")).value_or(0);
    row.device = manifest.label("device");
    row.condition = manifest.label("condition");
  }
  return rows;
}

}  // namespace samepulse::io
