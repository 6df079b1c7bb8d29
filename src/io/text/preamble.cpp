#include "io/text/preamble.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/channels.hpp"
#include "io/text/dates.hpp"
#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

/// Line 1 is the start, as Unix time or a date, and line 2 the rate.
std::optional<Preamble> read_empatica(Table& table) {
  Column& column = table.columns.front();
  const std::vector<double>& values = column.values;
  if (table.one_line || values.size() < 3) return std::nullopt;
  Preamble preamble;
  std::size_t rate_row = 0;
  if (values[0] >= 1e9 && values[0] < 4.1e9 && values[1] < 1e6) {
    preamble.start_s = values[0];
    rate_row = 1;
  } else if (constexpr double kEmpaticaRateHz = 64;
             values[0] == kEmpaticaRateHz && !table.preamble.empty()) {
    CellSplitter splitter(table.delimiter == ' ' ? kNoDelimiter : table.delimiter);
    const Cells cells = splitter.split(table.preamble.back().text);
    const auto date = cells.size() == 1 ? parse_date(cells[0]) : std::nullopt;
    if (!date) return std::nullopt;
    preamble.start_s = date->unix_s();
  } else {
    return std::nullopt;
  }
  preamble.format = "Empatica E4";
  preamble.rate_hz = values[rate_row];
  preamble.polarity = Polarity::up;
  if (table.columns.size() == 1) column.name = "BVP";
  table.first_line = table.row_lines[rate_row + 1];
  return preamble;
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

/// "Sample rate: 100 Hz", "fs=100", "Sampling frequency (Hz);62,5".
std::optional<double> rate_in(std::string_view line) {
  constexpr std::string_view kDigits = "0123456789";
  while (!line.empty()) {
    const std::size_t start = line.find_first_of(kDigits);
    if (start == std::string_view::npos) break;
    const std::size_t end = std::min(line.find_first_not_of("0123456789.,", start), line.size());
    std::string_view number = line.substr(start, end - start);
    number = number.substr(0, number.find_last_of(kDigits) + 1);
    std::vector<std::string> words = words_of(lower(line.substr(0, start)));
    std::erase_if(words, [](const std::string& word) { return among(word, "hz in of is"); });
    line.remove_prefix(end);
    if (words.empty()) continue;
    const std::string label = words.size() == 1 ? words[0] : words.end()[-2] + " " + words.back();
    if (!names_a_sample_rate(label)) continue;
    const auto rate = parse_any_number(number);
    if (rate) return *rate * (lower(trim(line)).starts_with("khz") ? 1000 : 1);
  }
  return std::nullopt;
}

}  // namespace

Preamble read_preamble(Table& table) {
  if (auto empatica = read_empatica(table)) return *empatica;
  Preamble preamble;
  for (const HeadLine& line : table.preamble) {
    if (auto opensignals = read_opensignals(line.text, table)) return *opensignals;
    if (line.text.starts_with("# Simulated")) preamble.simulated = true;
    if (!preamble.rate_hz) preamble.rate_hz = rate_in(line.text);
  }
  return preamble;
}

}  // namespace samepulse::io
