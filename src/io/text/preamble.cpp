#include "io/text/preamble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <tuple>
#include <utility>

#include "io/channels.hpp"
#include "io/clock/time_column.hpp"
#include "io/text/dates.hpp"
#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

/// Whether a value could be no sample of the wave that follows it: it is written with more
/// decimals, or it is Empatica's rate and lies far from them.
bool is_a_rate(const Column& column, std::size_t row) {
  constexpr double kEmpaticaRateHz = 64;
  constexpr std::size_t kCompared = 16;
  const auto decimals = [&](std::size_t i) {
    const std::string_view cell = i < column.cells.size() ? std::string_view(column.cells[i]) : "";
    return cell.size() - std::min(cell.size(), cell.find(column.decimal));
  };
  const std::vector<double>& values = column.values;
  std::size_t most_decimals = 0;
  double longest_step = 0;
  for (std::size_t i = row + 1; i + 1 < std::min(values.size(), row + kCompared); ++i) {
    most_decimals = std::max(most_decimals, decimals(i));
    longest_step = std::max(longest_step, std::abs(values[i + 1] - values[i]));
  }
  const double value = values[row];
  const bool usual = value == kEmpaticaRateHz || value == 4 || value == 1;
  return value > 0 && value == std::round(value) &&
         (decimals(row) > most_decimals ||
          (usual && std::abs(values[row + 1] - value) > 2 * longest_step));
}

/// Line 1 may be the start, as Unix time or a date. In Empatica's files line 2 is then the rate.
std::optional<Preamble> read_start(Table& table) {
  Column& column = table.columns.front();
  const std::vector<double>& values = column.values;
  if (table.one_line || values.size() < 3 || table.row_lines.size() < 3) return std::nullopt;
  Preamble preamble;
  std::size_t row = 0;
  for (const double unit_s : {1.0, 1e-3}) {
    if (const double start_s = values[0] * unit_s;
        start_s >= 1e9 && start_s < 4.1e9 && values[1] < 1e8) {
      preamble.start_s = start_s;
      row = 1;
    }
  }
  if (row == 0 && !table.preamble.empty()) {
    CellSplitter splitter(table.delimiter == ' ' ? kNoDelimiter : table.delimiter);
    const Cells cells = splitter.split(table.preamble.back().text);
    const auto date = cells.size() == 1 ? parse_date(cells[0]) : std::nullopt;
    if (!date || values[0] != 64 || !is_a_rate(column, 0)) return std::nullopt;
    preamble.start_s = date->unix_s();
  } else if (row == 0) {
    return std::nullopt;
  }
  if (is_a_rate(column, row)) {
    preamble.format = "Empatica E4";
    preamble.rate_hz = values[row++];
    preamble.polarity = Polarity::up;
    if (table.columns.size() == 1) column.name = "BVP";
  }
  table.drop_rows([row](std::size_t i) { return i < row; });
  table.first_line = table.row_lines.front();
  return preamble;
}

Preamble read_sidecar(const Sidecar& sidecar, Table& table, const Request& request) {
  if (sidecar.columns.size() != table.columns.size()) {
    request.refuse(table.first_line, fmt::format("has {} columns, and its sidecar names {} ({})",
                                                 table.columns.size(), sidecar.columns.size(),
                                                 listed(sidecar.columns)));
  }
  Preamble preamble;
  preamble.format = "BIDS";
  preamble.rate_hz = sidecar.rate_hz;
  // BIDS calls the pulse so, but some of its users call the ECG so too.
  const bool named = std::ranges::any_of(sidecar.columns, names_a_pulse);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    table.columns[i].name = sidecar.columns[i];
    table.columns[i].unit = sidecar.units[i];
    preamble.sensors.emplace_back(!named && lower(sidecar.columns[i]) == "cardiac" ? "PPG" : "");
  }
  return preamble;
}

/// After "2 channels", each has a line for its name and one for its unit. Their columns are called
/// CH1 and so on, or else are all but the times. The first row may count their samples.
void read_channel_list(const HeadLine& line, Table& table, Preamble& preamble) {
  CellSplitter splitter(table.delimiter == ' ' ? kNoDelimiter : table.delimiter);
  const auto first_cell = [&](const HeadLine& of) {
    const Cells cells = splitter.split(of.text);
    return std::string(cells.empty() ? "" : cells.front());
  };
  const std::string text = first_cell(line);
  if (!text.ends_with(" channels")) return;
  std::vector<std::size_t> columns;
  const auto is_numbered = [](const Column& c) { return words_of(c.name) == words_of("ch"); };
  const bool numbered = std::ranges::any_of(table.columns, is_numbered);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (numbered ? is_numbered(column) : !runs_like_a_clock(column.values)) columns.push_back(i);
  }
  std::ranges::sort(columns, {}, [&](std::size_t i) {
    const std::string name = numbered ? table.columns[i].name : "";
    return std::tuple(name.size(), name, i);
  });
  // With no numbers, only a list that ends at the rows is sure to be one.
  const std::size_t room = table.first_line - line.number - 1;
  if (columns.empty() || text != fmt::format("{} channels", columns.size()) ||
      (numbered ? room <= 2 * columns.size() : room != 2 * columns.size())) {
    return;
  }
  preamble.sensors.resize(table.columns.size());
  for (const HeadLine& listed : table.preamble) {
    const std::size_t place = listed.number - line.number - 1;
    if (listed.number <= line.number || place / 2 >= columns.size()) continue;
    const std::size_t i = columns[place / 2];
    if (place % 2 == 1) table.columns[i].unit = first_cell(listed);
    if (place % 2 == 0)
      preamble.sensors[i] = std::exchange(table.columns[i].name, first_cell(listed));
  }
  const std::vector<double>& values = table.columns[columns.back()].values;
  const auto is_less = [&](double value) { return !(std::abs(value) >= values[0]); };
  if (!table.one_line && values.size() > 2 && values[0] == std::round(values[0]) &&
      std::all_of(values.begin() + 1, values.end(), is_less)) {
    table.drop_rows([](std::size_t i) { return i == 0; });
    table.first_line = table.row_lines.front();
  }
}

std::vector<std::string> strings_in(const nlohmann::json& object, const char* key) {
  std::vector<std::string> strings;
  const auto list = object.find(key);
  if (list == object.end() || !list->is_array()) return strings;
  for (const auto& item : *list) strings.push_back(item.is_string() ? item.get<std::string>() : "");
  return strings;
}

/// A comment holds a JSON object for each device, whose columns stand side by side.
std::optional<Preamble> read_opensignals(std::string_view line, Table& table) {
  const std::size_t brace = line.find('{');
  if (brace == std::string_view::npos || !is_comment(line)) return std::nullopt;
  const auto devices = nlohmann::json::parse(line.substr(brace, line.rfind('}') - brace + 1),
                                             nullptr, /*allow_exceptions=*/false);
  if (!devices.is_object()) return std::nullopt;
  Preamble preamble;
  preamble.format = "OpenSignals";
  preamble.sensors.resize(table.columns.size());
  for (const auto& device : devices) {
    const auto rate = device.find("sampling rate");
    if (rate == device.end() || !rate->is_number()) return std::nullopt;
    preamble.rate_hz = rate->get<double>();
    const auto day = device.find("date");
    const auto time = device.find("time");
    if (day != device.end() && day->is_string() && time != device.end() && time->is_string()) {
      const auto start = parse_date(day->get<std::string>() + " " + time->get<std::string>());
      preamble.start_s = start.value_or(Date{}).unix_s();
    }
    const auto names = strings_in(device, "column");
    const auto sensors = strings_in(device, "sensor");
    const auto position = device.find("position");
    const bool first = position == device.end() || *position == 0;
    if (!first || names.size() > table.columns.size() || sensors.size() > names.size()) continue;
    // The sensors' columns come last, after the sequence number and the digital lines.
    const std::size_t first_sensor = names.size() - sensors.size();
    for (std::size_t i = 0; i < names.size(); ++i) {
      table.columns[i].name = names[i];
      preamble.sensors[i] = i < first_sensor ? "marker" : sensors[i - first_sensor];
    }
  }
  return preamble;
}

/// The rate that a number stands for, by the words before it and those after.
std::optional<double> rate_of(double number, std::vector<std::string> before,
                              std::string_view after) {
  std::erase_if(before, [](const std::string& word) { return among(word, "hz in of is"); });
  auto unit = words_of(lower(after.substr(0, after.find_first_of(",;\t"))));
  std::erase(unit, "per");
  unit.resize(2);
  const std::size_t words = before.size();
  const std::string label = words > 1   ? before[words - 2] + " " + before.back()
                            : words > 0 ? before[0]
                                        : "";
  if (names_a_sample_rate(label)) return number * (unit[0] == "khz" ? 1000 : 1);
  if (unit[0] == "samples" && among(unit[1], "s sec second")) return number;
  // The interval of anything else has another word before it.
  const bool interval = unit[1] == "sample" || among(label, "interval dt") ||
                        (has_word(label, "sampl*") && has_word(label, "interval period"));
  const auto unit_s = named_unit_s(unit[0]);
  if (!interval || !unit_s || number * *unit_s * kMinRateHz > 1) return std::nullopt;
  return 1 / (number * *unit_s);
}

/// "Sample rate: 100 Hz", "fs=100", "Sampling frequency (Hz);62,5", "10 msec/sample".
std::optional<double> rate_in(std::string_view line) {
  constexpr std::string_view kDigits = "0123456789";
  while (!line.empty()) {
    const std::size_t start = line.find_first_of(kDigits);
    if (start == std::string_view::npos) break;
    const std::size_t end = std::min(line.find_first_not_of("0123456789.,", start), line.size());
    std::string_view number = line.substr(start, end - start);
    number = number.substr(0, number.find_last_of(kDigits) + 1);
    const std::vector<std::string> before = words_of(lower(line.substr(0, start)));
    line.remove_prefix(end);
    constexpr std::size_t kLongestUnit = 24;
    const auto value = parse_any_number(number);
    if (const auto rate = value ? rate_of(*value, before, line.substr(0, kLongestUnit)) : value)
      return rate;
  }
  return std::nullopt;
}

}  // namespace

Preamble read_preamble(Table& table, const std::optional<Sidecar>& sidecar,
                       const Request& request) {
  if (sidecar) return read_sidecar(*sidecar, table, request);
  Preamble preamble = read_start(table).value_or(Preamble{});
  if (preamble.rate_hz) return preamble;
  for (const HeadLine& line : table.preamble) {
    if (auto opensignals = read_opensignals(line.text, table)) return *opensignals;
    if (line.text.starts_with("# Simulated")) preamble.simulated = true;
    if (!preamble.rate_hz) preamble.rate_hz = rate_in(line.text);
    if (preamble.sensors.empty()) read_channel_list(line, table, preamble);
  }
  return preamble;
}

}  // namespace samepulse::io
