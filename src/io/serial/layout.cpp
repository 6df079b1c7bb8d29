#include "io/serial/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/signal/statistics.hpp"
#include "io/channels.hpp"
#include "io/clock/time_column.hpp"
#include "io/words.hpp"

namespace samepulse::io::serial {
namespace {

/// Lines that come this much faster than the user's rate are a recording being copied in.
constexpr double kRush = 2;

std::vector<double> column_of(std::span<const HeardLine> head, std::size_t column) {
  std::vector<double> values;
  values.reserve(head.size());
  for (const HeardLine& line : head) values.push_back(line.fields.values[column]);
  return values;
}

/// The last line of each burst. Where the link is mostly silent, a burst is a whole batch: the
/// arrivals within one show only the speed of the wire.
std::vector<const HeardLine*> burst_ends(std::span<const HeardLine> head, double now_s) {
  std::vector<const HeardLine*> of_reads;
  std::vector<const HeardLine*> of_batches;
  double silent_s = 0;
  for (std::size_t i = 0; i < head.size(); ++i) {
    const bool last = i + 1 == head.size();
    const double gap_s = (last ? now_s : head[i + 1].arrived_s) - head[i].arrived_s;
    if (last || gap_s > 0) of_reads.push_back(&head[i]);
    if (gap_s <= kMaxBridgedGapS) continue;
    of_batches.push_back(&head[i]);
    silent_s += gap_s;
  }
  return 2 * silent_s > now_s - head.front().arrived_s ? of_batches : of_reads;
}

/// The seconds from line to line.
std::optional<double> arrival_period_s(std::span<const HeardLine> head, double now_s) {
  const std::vector<const HeardLine*> ends = burst_ends(head, now_s);
  const std::size_t lag = std::max<std::size_t>(1, ends.size() / 2);
  std::vector<double> periods_s;
  for (std::size_t i = lag; i < ends.size(); ++i) {
    periods_s.push_back((ends[i]->arrived_s - ends[i - lag]->arrived_s) /
                        (ends[i]->place - ends[i - lag]->place));
  }
  if (periods_s.empty()) return std::nullopt;
  return signal::median(periods_s);
}

/// A sensor that is settling rises too, but not evenly.
bool rises_evenly(std::span<const double> values) {
  const auto early = typical_step(values.first(values.size() / 2));
  const auto late = typical_step(values.subspan(values.size() / 2));
  return runs_like_a_clock(values) && early && late && std::abs(*early / *late - 1) < 0.2;
}

/// As "HR=72, SpO2=98" does. A lone "hr" may be a wave, but not one that stands still.
bool names_a_heart_rate(const Channel& channel, std::span<const HeardLine> head) {
  if (!has_word(channel.name, "hr")) return false;
  const auto values = column_of(head, channel.index);
  return std::ranges::none_of(values, [](double value) { return value < 0 || value > 250; });
}

std::vector<Channel> pulse_channels(std::vector<Channel> channels, std::span<const HeardLine> head,
                                    const Request& request) {
  const bool unnamed = std::ranges::all_of(channels, [](const auto& c) { return c.name.empty(); });
  for (Channel& channel : channels) {
    if (channel.name.empty()) channel.name = fmt::format("column {}", channel.index + 1);
  }
  if (request.options.channel || channels.empty()) return choose_channels(channels, request);
  // Among unnamed values the core finds the pulse.
  if (unnamed && channels.size() <= kMaxChannels) return channels;
  const auto is_summary = [head](const Channel& channel) {
    return has_word(channel.name, "bpm rate heartrate hrvalid spo sp ibi rr") ||
           names_a_heart_rate(channel, head);
  };
  if (std::ranges::all_of(channels, is_summary)) request.refuse(kNoWaveform);
  return choose_channels(channels, request);
}

/// Labelled values may follow the header's.
bool fits(const std::vector<std::string>& header, const std::vector<std::string>& labels) {
  return header.size() == labels.size() ||
         (std::ranges::count(labels, "") == std::ssize(header) &&
          std::ranges::count(std::span(labels).first(header.size()), "") == std::ssize(header));
}

/// A flag may have both a column and lines of its own, so every one is read.
std::vector<RoleChannel> roles_among(std::span<const Channel> channels,
                                     std::span<const Channel> pulses, const Request& request) {
  std::vector<RoleChannel> roles = find_roles(channels, pulses, request);
  for (const Channel& channel : channels) {
    const auto own = find_roles({&channel, 1}, pulses, request);
    if (others_of(own).on_skin &&
        std::ranges::count(roles, channel.index, &RoleChannel::index) == 0)
      roles.push_back(own.back());
  }
  return roles;
}

/// Announced rates lie, so the arrivals count for more than the user's rate.
void count_lines(Layout& layout, std::optional<double> period_s, const Request& request) {
  const auto given_hz = request.options.rate_hz;
  layout.tick_is_measured = period_s && (!given_hz || 1 / *period_s <= kRush * *given_hz);
  Request asked = request;
  if (layout.tick_is_measured) asked.options.rate_hz = 1 / *period_s;
  layout.info.rate_hz = asked.rate_hz(std::nullopt);
  layout.tick_s = 1 / layout.info.rate_hz;
}

}  // namespace

std::optional<Layout> find_layout(std::span<const HeardLine> head,
                                  const std::vector<std::string>& header, double now_s,
                                  const Request& request) {
  const auto period_s = arrival_period_s(head, now_s);
  if (period_s && *period_s * kMinRateHz > 1.05) request.refuse(kNoWaveform);

  Layout layout;
  layout.labels = head.front().fields.labels;
  std::vector<Channel> channels;
  bool clock_seen = false;
  const bool headed = fits(header, layout.labels);
  for (std::size_t i = 0; i < layout.labels.size(); ++i) {
    const std::string& name = headed && layout.labels[i].empty() ? header[i] : layout.labels[i];
    const auto values = column_of(head, i);
    const bool rises = layout.labels.size() > 1 && !names_a_pulse(name) && !names_a_role({name}) &&
                       rises_evenly(values);
    if (names_a_counter(name) || (rises && counts_rows(values))) continue;
    if (!names_a_time(name) && (!rises || clock_seen)) {
      channels.push_back({name, i});
      continue;
    }
    clock_seen = true;
    // Stamps that several lines share say less than the count of lines.
    if (layout.time_column || !rises || burst_share(values) > 0.1 || request.options.rate_hz)
      continue;
    layout.time_column = i;
    // The arrivals check a guess at the length of a tick.
    layout.tick_s = time_scale(names_ticks(name) && !named_unit_s(name) ? "" : name, values,
                               std::nullopt, request)
                        .unit_s;
    layout.info.rate_hz = request.rate_hz(1 / (*typical_step(values) * layout.tick_s));
  }
  const std::vector<Channel> pulses = pulse_channels(channels, head, request);
  if (!layout.time_column && !period_s && !request.options.rate_hz) return std::nullopt;
  if (!layout.time_column) count_lines(layout, period_s, request);

  for (const Channel& channel : pulses) layout.channels.push_back(channel.index);
  layout.roles = roles_among(channels, pulses, request);
  layout.info.channels = names_of(pulses);
  layout.info.others = others_of(layout.roles);
  layout.info.longest_pause_s = request.options.longest_pause_s;
  layout.info.polarity = request.polarity();
  layout.info.format = layout.time_column ? "serial lines, timed by the device's clock"
                                          : "serial lines, timed by their arrival";
  return layout;
}

}  // namespace samepulse::io::serial
