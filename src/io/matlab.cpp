#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/block_source.hpp"
#include "io/channels.hpp"
#include "io/clock/time_column.hpp"
#include "io/clock/timed_source.hpp"
#include "io/formats.hpp"
#include "io/matlab_file.hpp"
#include "io/module.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

std::string_view last_part(std::string_view name) {
  return name.substr(name.rfind('/') + 1);
}

std::span<const double> head_of(const std::vector<double>& values) {
  return std::span(values).first(std::min(values.size(), kHeadRows));
}

bool is_clock(const MatlabSeries& series) {
  const std::string_view name = last_part(series.name);
  const bool measured = names_a_pulse(name) || names_a_role({std::string(name)});
  return (!measured || names_a_time(name)) && runs_like_a_clock(head_of(series.values));
}

/// The pulse channels. They are looked for among the longest series, since labels and summaries
/// are named after the wave that they describe.
std::vector<Channel> pulse_channels(const std::vector<MatlabSeries>& all, const Request& request) {
  const bool any_pulse = std::ranges::any_of(
      all, [](const MatlabSeries& s) { return s.values.size() > 1 && names_a_pulse(s.name); });
  std::size_t longest = 2;
  for (const MatlabSeries& series : all) {
    if (!any_pulse || names_a_pulse(series.name)) longest = std::max(longest, series.values.size());
  }
  std::vector<Channel> channels;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].name == request.options.channel) return {{all[i].name, i}};
    if (all[i].values.size() == longest && !is_clock(all[i])) {
      channels.push_back({all[i].name, i});
    }
  }
  return choose_channels(channels, request);
}

std::optional<double> stated_rate(const std::vector<MatlabSeries>& all, const Channel& channel,
                                  const Request& request) {
  // Of several rates, the channel's own shares the most words with it: param/samplingrate/pleth.
  std::vector<const MatlabSeries*> best;
  std::ptrdiff_t most_shared = 0;
  for (const MatlabSeries& series : all) {
    if (series.values.size() != 1) continue;
    if (!names_a_sample_rate(series.name) && !names_a_sample_rate(last_part(series.name))) continue;
    const auto shared = std::ranges::count_if(
        words_of(channel.name), [&](const auto& word) { return has_word(series.name, word); });
    if (shared > most_shared) best.clear();
    most_shared = std::max(most_shared, shared);
    if (shared == most_shared) best.push_back(&series);
  }
  if (best.empty() || request.options.rate_hz) return std::nullopt;
  for (const MatlabSeries* other : best) {
    if (other != best.front() && other->values != best.front()->values) {
      request.refuse(fmt::format("has two sample rates, in {} and {}: give the pulse's with {}",
                                 printable(best.front()->name), printable(other->name),
                                 request.setting("rate")));
    }
  }
  return best.front()->values.front();
}

/// Only series as long as the pulse's can be timed.
std::vector<RoleChannel> roles_beside(std::span<const Channel> pulses,
                                      const std::vector<MatlabSeries>& all,
                                      const Request& request) {
  std::vector<Channel> channels;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].values.size() != all[pulses.front().index].values.size()) continue;
    channels.push_back({std::string(last_part(all[i].name)), i, all[i].name});
  }
  return find_roles(channels, pulses, request);
}

class MatlabRows final : public Rows {
 public:
  /// `series` holds the pulse channels, and then one for each role.
  MatlabRows(std::vector<std::vector<double>> series, std::vector<RoleChannel> roles,
             std::vector<double> times_s)
      : series_(std::move(series)), roles_(std::move(roles)), times_s_(std::move(times_s)) {}

  std::size_t read(std::span<Frame> rows) override {
    rows = rows.first(std::min(rows.size(), series_.front().size() - position_));
    const std::size_t pulses = series_.size() - roles_.size();
    for (Frame& row : rows) {
      row.time_s = times_s_.empty() ? static_cast<double>(position_) : times_s_[position_];
      row.clock_stepped = false;
      for (std::size_t c = 0; c < pulses; ++c) {
        const double value = series_[c][position_];
        row.pulse[c] = std::isfinite(value) ? value : kMissing;
      }
      for (std::size_t r = 0; r < roles_.size(); ++r) {
        roles_[r].fill(row, series_[pulses + r][position_]);
      }
      ++position_;
    }
    return rows.size();
  }

 private:
  std::vector<std::vector<double>> series_;
  std::vector<RoleChannel> roles_;
  std::vector<double> times_s_;
  std::size_t position_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_matlab(const std::filesystem::path& path, const Request& request) {
  static const auto read = *static_cast<const MatlabReader*>(load_module("samepulse_matlab"));
  std::vector<MatlabSeries> all = read(path, request);
  const std::vector<Channel> channels = pulse_channels(all, request);
  const std::size_t length = all[channels.front().index].values.size();
  const std::vector<RoleChannel> roles = roles_beside(channels, all, request);
  SourceInfo info{.format = "MATLAB",
                  .channels = names_of(channels),
                  .polarity = request.polarity(),
                  .calendar_offset_s = {},
                  .others = others_of(roles)};
  const std::optional<double> rate_hz = stated_rate(all, channels.front(), request);

  std::vector<double> times;
  std::optional<Stamping> stamping;
  for (const MatlabSeries& series : all) {
    if (series.values.size() != length || !is_clock(series)) continue;
    if (&series == &all[channels.front().index]) continue;
    // A stated rate counts for more than a series that only looks like times.
    if (rate_hz && !names_a_time(last_part(series.name))) continue;
    const TimeScale scale = time_scale(series.name, head_of(series.values), rate_hz, request);
    times = series.values;
    for (double& time : times) time *= scale.unit_s;
    stamping = stamping_of(head_of(times));
    if (scale.unix_time) info.calendar_offset_s = 0;
    break;
  }
  if (!stamping) {
    info.rate_hz = request.rate_hz(rate_hz);
    const auto counter = std::ranges::find_if(all, [length](const MatlabSeries& series) {
      return series.values.size() == length && names_a_counter(last_part(series.name)) &&
             counter_stride(head_of(series.values)) == 1;
    });
    times = counter == all.end() ? std::vector<double>() : counter->values;
  }

  std::vector<std::vector<double>> samples;
  samples.reserve(channels.size() + roles.size());
  for (const Channel& channel : channels) samples.push_back(std::move(all[channel.index].values));
  for (const RoleChannel& role : roles) samples.push_back(all[role.index].values);
  return timed_source(std::make_unique<MatlabRows>(std::move(samples), roles, std::move(times)),
                      std::move(info), stamping, Arrival::stored, request);
}

}  // namespace samepulse::io
