#include "io/clock/time_column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numeric>
#include <vector>

#include "core/signal/statistics.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

struct Unit {
  double seconds;
  std::string_view words;
};

/// In the order of `TimeUnit`.
constexpr std::array<Unit, 4> kUnits{{{1, "s sec secs second seconds"},
                                      {1e-3, "ms msec msecs milli*"},
                                      {1e-6, "us µs μs \xB5s usec usecs micro*"},
                                      {1e-9, "ns nsec nsecs nano*"}}};

std::vector<double> known(std::span<const double> values) {
  std::vector<double> result;
  std::ranges::copy_if(values, std::back_inserter(result),
                       [](double value) { return std::isfinite(value); });
  return result;
}

/// The share of pairs of rows, `lag` apart, whose difference passes a test.
template <typename Test>
double share_of_steps(std::span<const double> values, std::size_t lag, Test test) {
  if (values.size() <= lag) return 0;
  double count = 0;
  for (std::size_t i = lag; i < values.size(); ++i) count += test(values[i] - values[i - lag]);
  return count / static_cast<double>(values.size() - lag);
}

/// Units are a thousandfold apart, so at most one of them gives a rate that sensors use.
std::optional<double> unit_by_step(double step) {
  for (const Unit& unit : kUnits) {
    const double rate_hz = 1 / (step * unit.seconds);
    if (rate_hz >= kMinRateHz * 0.99 && rate_hz <= 4096) return unit.seconds;
  }
  return std::nullopt;
}

/// Measures the period from whole packets, which is exact where single steps say little.
void measure_packets(const std::vector<double>& times, Stamping& stamping) {
  std::vector<double> gaps;
  std::vector<std::size_t> starts;
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (std::abs(times[i] - times[i - 1]) < kBurstStep * stamping.period_s) continue;
    if (!starts.empty()) gaps.push_back(times[i] - times[starts.back()]);
    starts.push_back(i);
  }
  if (gaps.empty()) return;
  std::vector<double> sorted = gaps;
  stamping.packet_s = signal::median(sorted);
  double span_s = 0;
  double rows = 0;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    if (gaps[i] <= 0 || gaps[i] > stamping.packet_s + kMaxBridgedGapS) continue;
    span_s += gaps[i];
    rows += static_cast<double>(starts[i + 1] - starts[i]);
  }
  if (rows > 0) stamping.period_s = span_s / rows;
}

bool rounded_down(const std::vector<double>& times, double packet_s) {
  return std::ranges::any_of(std::array{1.0, 0.1, 0.01, 0.001}, [&](double quantum) {
    return std::abs(packet_s / quantum - 1) < 0.01 &&
           std::ranges::all_of(
               times,
               [&](double time) {
                 return std::abs(std::remainder(time, quantum)) < quantum * 0.01;
               });
  });
}

}  // namespace

std::optional<double> typical_step(std::span<const double> times) {
  const std::vector<double> values = known(times);
  const std::size_t lag = std::clamp<std::size_t>(values.size() / 5, 1, 256);
  std::vector<double> steps;
  for (std::size_t i = lag; i < values.size(); ++i) {
    const double step = (values[i] - values[i - lag]) / static_cast<double>(lag);
    if (step > 0 && std::isfinite(step)) steps.push_back(step);
  }
  if (steps.empty()) return std::nullopt;
  // Where most rows share a stamp with the row `lag` before, the rises are that much too rare.
  const double still = share_of_steps(values, lag, [](double step) { return step == 0; });
  return signal::median(steps) * (1 - still);
}

bool runs_like_a_clock(std::span<const double> values) {
  const std::vector<double> times = known(values);
  const std::size_t lag = std::clamp<std::size_t>(times.size() / 16, 1, 64);
  const auto falls = [](double step) { return step < 0; };
  const auto rises = [](double step) { return step > 0; };
  // A trigger seldom falls either, but as often as it rises.
  const double most_falls = std::min(0.05, share_of_steps(times, lag, rises) / 3);
  return typical_step(times) && share_of_steps(times, lag, falls) < most_falls &&
         share_of_steps(times, 1, falls) < 0.2;
}

bool counts_rows(std::span<const double> values) {
  return share_of_steps(values, 1, [](double step) { return step == 1; }) > 0.9;
}

std::optional<double> counter_stride(std::span<const double> values) {
  const std::vector<double> counts = known(values);
  std::vector<double> steps;
  for (std::size_t i = 1; i < counts.size(); ++i) {
    if (counts[i] > counts[i - 1]) steps.push_back(counts[i] - counts[i - 1]);
  }
  if (steps.empty() || 10 * steps.size() <= 9 * (counts.size() - 1)) return std::nullopt;
  std::ranges::sort(steps);
  // Whole milliseconds at 64 Hz rise by 15 or 16.
  const auto end = std::ranges::upper_bound(steps, 1.5 * steps[steps.size() / 10]);
  return std::accumulate(steps.begin(), end, 0.0) / static_cast<double>(end - steps.begin());
}

double burst_share(std::span<const double> times) {
  const double limit = kBurstStep * typical_step(times).value_or(1);
  return share_of_steps(known(times), 1, [limit](double step) { return std::abs(step) < limit; });
}

std::size_t opening_backlog(std::span<const double> times) {
  constexpr std::size_t kFewestRows = 16;
  if (times.empty()) return 0;
  // However many rows a backlog has, it takes little time. So the later times show the true pace.
  const double early = times.front() + (times.back() - times.front()) / 4;
  const std::span later(std::ranges::find_if(times, [early](double time) { return time > early; }),
                        times.end());
  const std::optional<double> step = typical_step(later);
  if (later.size() < kFewestRows || !step) return 0;
  // A run must be longer than a packet, whose rows also come at once.
  const double run = std::clamp(2 / (1 - burst_share(later)), double{kFewestRows},
                                static_cast<double>(times.size()));
  const auto rows = static_cast<std::size_t>(run);
  std::size_t end = 0;
  for (std::size_t i = 0; i + rows < times.size() && times[i] - times[end] < run * *step; ++i) {
    const auto at_once = [&](double time) {
      return std::abs(time - times[i]) < kBurstStep * run * *step;
    };
    if (std::ranges::all_of(times.subspan(i, rows + 1), at_once)) end = i + rows;
  }
  return end;
}

std::optional<double> unix_unit_s(std::span<const double> times) {
  const std::vector<double> values = known(times);
  const auto step = typical_step(values);
  if (!step) return std::nullopt;
  for (const Unit& unit : kUnits) {
    const double first_s = values.front() * unit.seconds;
    // A microsecond timer passes these values too, but in steps of hours if they were seconds.
    if (first_s >= 1e9 && first_s < 4.1e9 && *step * unit.seconds <= 60) return unit.seconds;
  }
  return std::nullopt;
}

std::optional<double> named_unit_s(std::string_view name) {
  // The lower case comes first, since "mS" would split into "m" and "s". "timeMs" needs its hump.
  for (const std::string& spelling : {lower(name), std::string(name)}) {
    for (const Unit& unit : kUnits) {
      if (has_word(spelling, unit.words)) return unit.seconds;
    }
  }
  if (has_word(name, "min mins minute minutes")) return 60;
  return std::nullopt;
}

bool names_ticks(std::string_view name) {
  return has_word(name, "tic tics tick* cycle* jiffies");
}

TimeScale time_scale(std::string_view name, std::span<const double> times,
                     std::optional<double> rate_hz, const Request& request) {
  const std::optional<double> unix_unit = unix_unit_s(times);
  const auto scale = [&](double unit_s) { return TimeScale{unit_s, unix_unit == unit_s}; };
  if (const auto unit = request.options.time_unit) {
    return scale(kUnits.at(static_cast<std::size_t>(*unit)).seconds);
  }
  if (const auto unit_s = named_unit_s(name)) return scale(*unit_s);
  if (unix_unit) return scale(*unix_unit);

  const std::optional<double> step = typical_step(times);
  if (!step) return {};
  const bool counts = counts_rows(times);
  const bool ticks = names_ticks(name);
  if (const auto unit_s = unit_by_step(*step); unit_s && !counts && !ticks) return scale(*unit_s);
  if (request.options.rate_hz || rate_hz) return {1 / (request.rate_hz(rate_hz) * *step), false};
  request.refuse(fmt::format(
      "the times in '{}' rise by {:.4g} a row, which {}: give their unit with {}, or the rate "
      "with {}",
      printable(name), *step,
      ticks    ? "counts ticks of unknown length"
      : counts ? "may count samples, milliseconds or seconds"
               : "is no usual rate in any unit",
      request.setting("time-unit"), request.setting("rate")));
}

std::optional<Stamping> stamping_of(std::span<const double> times_s) {
  const std::vector<double> times = known(times_s);
  const std::optional<double> step = typical_step(times);
  if (!step) return std::nullopt;
  Stamping stamping{.period_s = *step, .packet_s = *step};
  if (const double share = burst_share(times); share > 0.1) {
    // Spreadsheets cut times down to the minute, which tells too little.
    if (*step / (1 - share) > kLongestPacketS) return std::nullopt;
    measure_packets(times, stamping);
    // Times that start at 0 can't be those of a packet's end.
    const bool starts = times.front() == 0 || rounded_down(times, stamping.packet_s);
    stamping.kind = starts ? Stamping::Kind::packet_start : Stamping::Kind::packet_end;
  }
  double newest = times.front();
  for (const double time : times) {
    if (time > newest || newest - time > kMaxLatenessS) newest = time;
    stamping.lateness_s = std::max(stamping.lateness_s, newest - time);
  }
  return stamping;
}

}  // namespace samepulse::io
