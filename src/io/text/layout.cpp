#include "io/text/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "io/block_source.hpp"
#include "io/channels.hpp"
#include "io/text/preamble.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

using Kind = Column::Kind;

std::string name_of(const Table& table, std::size_t index) {
  const std::string& name = table.columns[index].name;
  return name.empty() ? fmt::format("column {}", index + 1) : name;
}

bool named_as_time(const Column& column) {
  // "ppg_timestamp" holds times, and "ppg_time_series" doesn't.
  return names_a_time(column.name) &&
         (!names_a_pulse(column.name) || runs_like_a_clock(column.values));
}

bool is_counter(const Column& column) {
  return column.kind == Kind::number && !named_as_time(column) &&
         (column.name.empty() || names_a_counter(column.name)) && counts_rows(column.values);
}

/// The columns that hold times: those named so or written as dates, or else those that run so.
std::vector<std::size_t> time_columns(const Table& table) {
  std::vector<std::size_t> named;
  std::vector<std::size_t> running;
  for (std::size_t i = 0; i < table.columns.size() && table.columns.size() > 1; ++i) {
    const Column& column = table.columns[i];
    if (column.kind == Kind::date || (column.kind == Kind::number && named_as_time(column))) {
      named.push_back(i);
    } else if (!names_a_pulse(column.name) && !names_a_counter(column.name) &&
               runs_like_a_clock(column.values)) {
      running.push_back(i);
    }
  }
  return named.empty() ? running : named;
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
    std::ranges::sort(offsets);
    if (!offsets.empty()) return offsets[offsets.size() / 2];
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
      request.refuse(layout.first_line,
                     fmt::format("the times in '{}' don't rise from here on: give the rate with {}",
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
}

/// Recognises the exports of devices that write raw counts of light, whose pulses point down.
void recognise_device(const Table& table, const std::vector<Channel>& channels, Layout& layout) {
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(table.columns, [&](const Column& column) {
      return words_of(lower(column.name)) == words_of(name);
    });
  };
  const std::string first = lower(channels.front().name);
  const bool polar = has("ambient") && has("channel") && first.starts_with("channel");
  const bool camera =
      ((has("r") && has("g") && has("b")) || (has("red") && has("green") && has("blue"))) &&
      among(first, "r g b red green blue");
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
  if (!last_s_) origin_s_ = date->unix_s();
  if (origin_s_ && date->day_s) {
    last_s_ = (*date->day_s - *origin_s_) + *date->clock_s;
    return last_s_;
  }
  // With no date to go by, the day is the one that puts the row nearest to the row before.
  const double clock_s = *date->clock_s - std::fmod(origin_s_.value_or(0), kDayS);
  last_s_ = clock_s + kDayS * std::round((last_s_.value_or(clock_s) - clock_s) / kDayS);
  return last_s_;
}

bool shows_its_layout(const Table& table) {
  constexpr std::size_t kFewestRows = 8;
  if (table.row_lines.size() < kFewestRows) return false;
  const std::vector<std::size_t> clocks = time_columns(table);
  if (clocks.empty()) return true;
  // A pulse wave may rise like a clock for a few rows.
  const Column& first = table.columns[clocks.front()];
  const bool by_looks = first.kind == Kind::number && !named_as_time(first);
  if (by_looks && (clocks.size() > 1 || table.row_lines.size() < 2 * kFewestRows)) return false;
  const std::vector<double> times = times_of(table, *best_clock(table, clocks)).values;
  const auto step = typical_step(times);
  if (!step) return false;
  // Rows of one packet are about evenly spaced too, so the rate shows only over several packets.
  std::size_t packets = 0;
  double longest = 0;
  for (std::size_t i = 1; i < times.size(); ++i) {
    packets += times[i] - times[i - 1] >= *step / 2 ? 1 : 0;
    longest = std::max(longest, times[i] - times[i - 1]);
  }
  return burst_share(times) == 0 ? longest < 4 * *step || times.size() >= 64 : packets >= 4;
}

Layout find_layout(Table& table, const Request& request) {
  const Preamble preamble = read_preamble(table);
  Layout layout;
  layout.info.format = preamble.format;
  layout.info.polarity = preamble.polarity;
  layout.first_line = table.row_lines.front();

  // The formats that have a preamble of their own have no times.
  std::vector<std::size_t> clocks;
  if (preamble.format == Preamble{}.format) clocks = time_columns(table);
  std::vector<Channel> all;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (column.kind != Kind::number || std::ranges::count(clocks, i) > 0) continue;
    if (table.columns.size() > 1 && is_counter(column)) continue;
    const bool blank =
        std::ranges::none_of(column.values, [](double v) { return std::isfinite(v); });
    if (blank && !names_a_pulse(column.name) && table.columns.size() > 1) continue;
    all.push_back({name_of(table, i), i, i < preamble.sensors.size() ? preamble.sensors[i] : ""});
  }
  const std::vector<Channel> channels = choose_channels(all, request);
  for (const Channel& channel : channels) layout.channels.push_back(channel.index);
  layout.info.channels = names_of(channels);
  recognise_device(table, channels, layout);
  layout.info.polarity = request.polarity(layout.info.polarity);
  settle_clock(table, clocks, preamble, request, layout);
  return layout;
}

}  // namespace samepulse::io
