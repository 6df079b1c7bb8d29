#include "io/text/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <tuple>

#include "core/signal/statistics.hpp"
#include "io/block_source.hpp"
#include "io/channels.hpp"
#include "io/input_error.hpp"
#include "io/other_formats.hpp"
#include "io/text/preamble.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

using Kind = Column::Kind;

constexpr double kFastestBpm = 250;

std::string name_of(const Table& table, std::size_t index) {
  const std::string& name = table.columns[index].name;
  return name.empty() ? fmt::format("column {}", index + 1) : name;
}

bool named_as_time(const Column& column) {
  // A name such as "s" or "ppg_time" might be the wave's, so its values must agree.
  const bool plainly = has_word(column.name, "time* datetime") && !names_a_pulse(column.name);
  return plainly || (names_a_time(column.name) && runs_like_a_clock(column.values));
}

/// With no name, it must count by ones: a longer stride is a clock's.
bool is_counter(const Column& column) {
  if (column.kind != Kind::number || named_as_time(column)) return false;
  if (!column.name.empty()) return names_a_counter(column.name) && counter_stride(column.values);
  return counter_stride(column.values) == 1 && !unix_unit_s(column.values);
}

/// The columns that hold times: those named so or written as dates, or else those that run so.
std::vector<std::size_t> time_columns(const Table& table, bool also_by_looks = true) {
  std::vector<std::size_t> named;
  std::vector<std::size_t> running;
  for (std::size_t i = 0; i < table.columns.size() && table.columns.size() > 1; ++i) {
    const Column& column = table.columns[i];
    if (column.kind == Kind::date || (column.kind == Kind::number && named_as_time(column))) {
      named.push_back(i);
    } else if (!names_a_pulse(column.name) && !names_a_counter(column.name) &&
               !names_something_else(column.name) &&
               !names_a_role({column.name, i, {}, column.unit}) &&
               runs_like_a_clock(column.values)) {
      running.push_back(i);
    }
  }
  return named.empty() && also_by_looks ? running : named;
}

/// A column's first times in its own unit, and what makes Unix time of them where that is known.
struct Times {
  std::vector<double> values;
  std::optional<double> origin_s;
};

Times times_of(const Table& table, std::size_t index) {
  const Column& column = table.columns[index];
  if (column.kind != Kind::date) return {column.values, std::nullopt};
  Times times;
  DateClock clock;
  for (const std::string& cell : column.cells) {
    times.values.push_back(clock.seconds(cell).value_or(kMissing));
  }
  times.origin_s = clock.origin_s();
  for (const Column& other : table.columns) {
    if (times.origin_s || other.kind != Kind::date) continue;
    const auto date = parse_date(other.cells.front());
    if (date && !date->clock_s) times.origin_s = date->day_s;
  }
  return times;
}

/// The best of several clocks ticks on every row, and is the sensor's own or else a calendar's.
std::optional<std::size_t> best_clock(const Table& table, const std::vector<std::size_t>& columns) {
  const auto merit = [&](std::size_t index) {
    const Column& column = table.columns[index];
    const std::vector<double> times = times_of(table, index).values;
    return std::tuple(typical_step(times).has_value(), !is_counter(column),
                      runs_like_a_clock(times), burst_share(times) < 0.1,
                      has_word(column.name, "sensor device"),
                      column.kind == Kind::date || unix_unit_s(times).has_value());
  };
  if (columns.empty()) return std::nullopt;
  return *std::ranges::max_element(columns, {}, merit);
}

/// What turns `times_s` into Unix time, by another column that holds it.
std::optional<double> offset_to_calendar(const Table& table, const std::vector<std::size_t>& clocks,
                                         const std::vector<double>& times_s) {
  for (const std::size_t index : clocks) {
    const Times other = times_of(table, index);
    const auto unit_s = other.origin_s ? 1 : unix_unit_s(other.values);
    if (!unit_s) continue;
    std::vector<double> offsets;
    for (std::size_t row = 0; row < times_s.size(); ++row) {
      const double offset = other.origin_s.value_or(0) + other.values[row] * *unit_s - times_s[row];
      if (std::isfinite(offset)) offsets.push_back(offset);
    }
    if (!offsets.empty()) return signal::median(offsets);
  }
  return std::nullopt;
}

void settle_clock(const Table& table, const std::vector<std::size_t>& clocks,
                  const Preamble& preamble, const Request& request, Layout& layout) {
  layout.info.calendar_offset_s = preamble.start_s;
  std::optional<std::size_t> index = best_clock(table, clocks);
  const bool has_rate = request.options.rate_hz || preamble.rate_hz;
  if (index) {
    auto [times, origin_s] = times_of(table, *index);
    TimeScale scale;
    if (table.columns[*index].kind == Kind::number) {
      scale = time_scale(name_of(table, *index), times, preamble.rate_hz, request);
    }
    for (double& time : times) time *= scale.unit_s;
    layout.time_unit_s = scale.unit_s;
    layout.stamping = stamping_of(times);
    if (!layout.stamping && !has_rate) {
      request.refuse(table.first_line,
                     fmt::format("the times in '{}' don't rise, or too seldom to time samples by: "
                                 "give the rate with {}",
                                 printable(name_of(table, *index)), request.setting("rate")));
    }
    if (layout.stamping) {
      if (scale.unix_time) origin_s = 0;
      layout.info.calendar_offset_s =
          origin_s ? origin_s : offset_to_calendar(table, clocks, times);
      layout.time_column = index;
      return;
    }
  }
  layout.info.rate_hz = request.rate_hz(preamble.rate_hz);
  // Of several counters, the highest has neither wrapped round nor been made afresh.
  double highest = -HUGE_VAL;
  for (std::size_t i = 0; i < table.columns.size() && table.columns.size() > 1; ++i) {
    if (!is_counter(table.columns[i]) || table.columns[i].values.back() < highest) continue;
    highest = table.columns[i].values.back();
    layout.counter_column = i;
    layout.counter_stride = counter_stride(table.columns[i].values).value_or(1);
  }
}

std::optional<std::size_t> find_column(const Table& table, std::string_view name) {
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (words_of(lower(table.columns[i].name)) == words_of(name)) return i;
  }
  return std::nullopt;
}

/// Polar numbers its photodiodes, and lists the ambient light beside them.
bool is_polar_channel(const Table& table, std::string_view name) {
  return lower(name).starts_with("channel") && find_column(table, "ambient");
}

/// The columns that neither tell the time nor count the rows.
std::vector<Channel> data_columns(const Table& table, const std::vector<std::size_t>& clocks,
                                  const Preamble& preamble) {
  std::vector<Channel> all;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (std::ranges::count(clocks, i) > 0) continue;
    if (is_counter(column) && table.columns.size() > 1) continue;
    std::string sensor = i < preamble.sensors.size() ? preamble.sensors[i] : "";
    if (is_polar_channel(table, column.name)) sensor = "PPG";
    all.push_back({name_of(table, i), i, sensor, column.unit});
  }
  return all;
}

/// Those of numbers. One that is blank so far needs a pulse's name, unless the light is paused.
std::vector<Channel> pulse_candidates(const Table& table, std::vector<Channel> all) {
  std::erase_if(all, [&](const Channel& c) { return table.columns[c.index].kind != Kind::number; });
  std::vector<Channel> filled = all;
  std::erase_if(filled, [&](const Channel& c) {
    return !names_a_pulse(c.name) && std::ranges::all_of(table.columns[c.index].values,
                                                         [](double v) { return std::isnan(v); });
  });
  const bool paused =
      filled.empty() ? table.columns.size() == 1 : std::ranges::all_of(filled, names_a_role);
  return paused ? all : filled;
}

/// Some loggers call the waveform "hr". It is a heart rate where its values could be one.
void refuse_a_heart_rate(const Column& column, const Request& request) {
  const auto no_rate = [](double value) { return value < 0 || value > kFastestBpm; };
  if (lower(column.name) != "hr" || std::ranges::any_of(column.values, no_rate)) return;
  request.refuse(
      fmt::format("this is a heart rate ({}), and a pulse waveform (PPG) is needed; if it is a "
                  "waveform, name it with {}",
                  column.name, request.setting("channel")));
}

/// Among columns with no names, one that only steps now and then is a trigger or a heart rate.
void drop_slow_columns(const Table& table, double rate_hz, std::vector<Channel>& channels) {
  constexpr double kMostStepsHz = 4;
  constexpr double kShortestS = 2;
  const auto is_slow = [&](const Channel& channel) {
    const std::vector<double>& values = table.columns[channel.index].values;
    const double seconds = static_cast<double>(values.size()) / rate_hz;
    double steps = 0;
    for (std::size_t i = 1; i < values.size(); ++i) steps += values[i] != values[i - 1] ? 1 : 0;
    // A sensor that isn't on the skin yet stands still too, at either end of its range.
    const auto [low, high] = std::ranges::minmax(values);
    return seconds >= kShortestS && steps < kMostStepsHz * seconds && low >= 0 && high > 0 &&
           high <= kFastestBpm;
  };
  if (!std::ranges::all_of(channels, is_slow)) std::erase_if(channels, is_slow);
}

/// Rows that say in a cell which sensor they are of would mix those sensors in one column.
void refuse_tagged_rows(const Table& table, const Request& request) {
  constexpr std::size_t kFewestChanges = 8;
  const auto is_pulse = [](std::string_view name) {
    return names_a_pulse(name) || names_light(name);
  };
  if (std::ranges::any_of(table.columns, is_pulse, &Column::name)) return;
  for (const Column& column : table.columns) {
    if (column.kind != Kind::text) continue;
    std::vector<std::string> tags;
    std::ranges::unique_copy(column.cells, std::back_inserter(tags));
    std::erase(tags, "");
    const std::size_t changes = tags.size();
    std::ranges::sort(tags);
    tags.erase(std::ranges::unique(tags).begin(), tags.end());
    if (changes < kFewestChanges || tags.size() < 2 || std::ranges::none_of(tags, is_pulse))
      continue;
    const bool emotibit = std::ranges::binary_search(tags, "PG");
    request.refuse(fmt::format(
        "holds rows of several kinds ({}){}, or {}", listed(tags),
        emotibit ? ", as EmotiBit's raw packets are: split it with EmotiBit's DataParser"
                 : ": keep only the rows of one pulse channel",
        kReadInPython));
  }
}

/// Takes out the rows of other sensors that stand between the pulse's, if the table has such, and
/// returns how many may come at once. They fill cells that the pulse's rows leave empty, or else
/// follow most of those: missing samples do neither.
std::size_t drop_rows_between(Table& table, const std::vector<std::size_t>& pulses) {
  const auto filled = [&](std::size_t column, std::size_t row) {
    const std::vector<double>& values = table.columns[column].values;
    return row < values.size() && !std::isnan(values[row]);
  };
  std::vector<bool> between(table.columns.front().values.size());
  std::vector<double> runs;
  for (std::size_t row = 0, run = 0; row < between.size(); ++row) {
    between[row] = std::ranges::none_of(pulses, [&](std::size_t c) { return filled(c, row); });
    if (!between[row] && run > 0) runs.push_back(static_cast<double>(run));
    run = between[row] ? run + 1 : 0;
  }
  bool own_cells = false;
  for (std::size_t c = 0; c < table.columns.size() && runs.size() > 1; ++c) {
    std::array<std::size_t, 2> counts{};
    for (std::size_t row = 0; row < between.size(); ++row)
      counts[between[row] ? 1 : 0] += filled(c, row) ? 1 : 0;
    own_cells = own_cells || (counts[0] == 0 && counts[1] > 1);
  }
  const bool most = table.columns.size() > pulses.size() + 1 &&
                    5 * std::ssize(runs) > 2 * std::ranges::count(between, false);
  if (runs.size() < 2 || (!own_cells && !most)) return 0;
  table.drop_rows([&](std::size_t row) { return between[row]; });
  return 2 * static_cast<std::size_t>(signal::median(runs)) + 1;
}

/// Recognises the exports of devices that write raw counts of light, whose pulses point down.
void recognise_device(const Table& table, const std::vector<Channel>& channels, Layout& layout) {
  const auto has = [&](char colour) {
    return std::ranges::any_of(table.columns,
                               [&](const Column& c) { return colour_of(c.name) == colour; });
  };
  const std::string first = lower(channels.front().name);
  const bool polar = is_polar_channel(table, first);
  const bool camera = has('r') && has('g') && has('b') && colour_of(channels.front().name);
  const bool galaxy = words_of(first) == words_of("ppg green") &&
                      std::ranges::any_of(table.columns[channels.front().index].values,
                                          [](double value) { return value > 1e5; });
  if (polar) layout.info.format = "Polar Sensor Logger";
  if (polar || camera || galaxy) layout.info.polarity = Polarity::down;
  layout.counts_light = galaxy;
}

}  // namespace

std::optional<double> DateClock::seconds(std::string_view cell) {
  const std::optional<Date> date = parse_date(cell);
  if (!date || !date->clock_s) return std::nullopt;
  if (!last_s_ && date->day_s) first_ = *date;
  const double clock_s = *date->clock_s - first_.clock_s.value_or(0);
  if (first_.day_s && date->day_s) {
    last_s_ = (*date->day_s - *first_.day_s) + clock_s;
    return last_s_;
  }
  // With no date to go by, the day is the one that puts the row nearest to the row before.
  last_s_ = clock_s + kDayS * std::round((last_s_.value_or(clock_s) - clock_s) / kDayS);
  return last_s_;
}

std::size_t backlog_rows(const Table& table) {
  if (table.one_line) return 0;
  const auto index = best_clock(table, time_columns(table));
  return index ? opening_backlog(times_of(table, *index).values) : 0;
}

bool shows_its_layout(const Table& table, const Request& request) {
  constexpr std::size_t kFewestRows = 8;
  constexpr std::size_t kRowsToGiveUp = 64;
  constexpr double kShortestS = 0.25;
  const std::size_t rows = table.row_lines.size();
  if (rows < kFewestRows) return false;
  const std::vector<std::size_t> clocks = time_columns(table);
  if (clocks.empty()) return true;
  const std::size_t index = *best_clock(table, clocks);
  const Column& column = table.columns[index];
  // A pulse wave may rise like a clock for a few rows.
  const bool by_looks = column.kind == Kind::number && !named_as_time(column);
  if (by_looks && (rows < 2 * kFewestRows || clocks.size() == table.columns.size())) return false;

  const std::vector<double> times = times_of(table, index).values;
  const auto step = typical_step(times);
  // Rows that are too fast in any unit are a backlog, whose end is yet to come.
  const auto rushes = [&](double unit_s) { return *step * unit_s * kMaxRateHz < 0.99; };
  if (!step || rushes(1)) return false;
  double unit_s = 1;
  try {
    if (column.kind == Kind::number) unit_s = time_scale(column.name, times, {}, request).unit_s;
  } catch (const InputError&) {
    return rows >= kRowsToGiveUp;
  }
  // The rows of one packet may be evenly spaced too, so the rate shows only over several packets.
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t i = 1; i < times.size(); ++i) {
    rises += times[i] - times[i - 1] >= *step / 2 ? 1 : 0;
    falls += times[i] < times[i - 1] ? 1 : 0;
  }
  return rises >= 4 && !rushes(unit_s) &&
         *step * unit_s * static_cast<double>(rows) >= kShortestS &&
         (falls == 0 || rows >= kRowsToGiveUp);
}

Layout find_layout(Table& table, const Request& request, const std::optional<Sidecar>& sidecar) {
  refuse_tagged_rows(table, request);
  const Preamble preamble = read_preamble(table, sidecar, request);
  Layout layout;
  layout.info.format = (preamble.simulated ? "simulated " : "") + preamble.format;
  layout.info.polarity = preamble.polarity;

  // The formats that have a preamble of their own need no times, so none are guessed.
  std::vector<std::size_t> clocks = time_columns(table, preamble.format == Preamble{}.format);
  if (!request.options.time_unit)
    std::erase_if(clocks, [&](std::size_t i) { return is_counter(table.columns[i]); });
  if (table.one_line && !clocks.empty()) {
    request.refuse(table.first_line,
                   "holds all the values of several columns: put each sample in a row");
  }
  const std::vector<Channel> all = data_columns(table, clocks, preamble);
  std::vector<Channel> channels = pulse_candidates(table, all);
  const auto unnamed = [&](const Channel& c) { return table.columns[c.index].name.empty(); };
  if (!request.options.channel && channels.size() > 1 && std::ranges::all_of(channels, unnamed)) {
    settle_clock(table, clocks, preamble, request, layout);
    drop_slow_columns(table, layout.stamping ? 1 / layout.stamping->period_s : layout.info.rate_hz,
                      channels);
  }
  channels = choose_channels(channels, request);
  if (!request.options.channel) refuse_a_heart_rate(table.columns[channels.front().index], request);
  for (const Channel& channel : channels) layout.channels.push_back(channel.index);
  layout.info.channels = names_of(channels);
  layout.roles = find_roles(all, channels, request);
  layout.info.others = others_of(layout.roles);
  recognise_device(table, channels, layout);
  layout.step_column = find_column(table, "clock_stepped");
  if (const auto index = find_column(table, "polarity")) {
    const std::vector<double>& signs = table.columns[*index].values;
    if (!signs.empty() && std::abs(signs.front()) == 1)
      layout.info.polarity = signs.front() > 0 ? Polarity::up : Polarity::down;
  }
  layout.info.polarity = request.polarity(layout.info.polarity);
  const std::size_t rows_between = clocks.empty() ? 0 : drop_rows_between(table, layout.channels);
  settle_clock(table, clocks, preamble, request, layout);
  if (layout.stamping) layout.stamping->rows_between = rows_between;
  return layout;
}

}  // namespace samepulse::io
