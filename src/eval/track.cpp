#include "eval/track.hpp"

#include <algorithm>

#include "signal/resampler.hpp"

namespace samepulse::eval {
namespace {

/// A duration may be mostly holes.
constexpr double kLongestReserveS = 24 * 3600;

}  // namespace

Track::Track(io::Source& source) : info_(source.info()) {
  while (const auto frame = source.next()) append(*frame);
  info_ = source.info();
  times_s_.shrink_to_fit();
  values_.shrink_to_fit();
  delays_s_.shrink_to_fit();
}

void Track::append(const Frame& frame) {
  times_s_.push_back(frame.time_s);
  values_.insert(values_.end(), frame.values.begin(),
                 frame.values.begin() + std::ssize(info_.channels));
  delays_s_.push_back(static_cast<float>(frame.delay_s));
  clock_stepped_.push_back(frame.clock_stepped ? 1 : 0);
}

Frame Track::frame(std::size_t index) const {
  Frame frame{.time_s = times_s_[index],
              .delay_s = delays_s_[index],
              .clock_stepped = clock_stepped_[index] != 0};
  const std::size_t channels = info_.channels.size();
  for (std::size_t i = 0; i < channels; ++i) frame.values[i] = values_[index * channels + i];
  return frame;
}

[[gnu::flatten]] void Track::for_each_stretch(
    signal::ChannelChoice choice, double rate_hz,
    const std::function<void(double, signal::Values)>& take) const {
  std::vector<double> stretch;
  stretch.reserve(signal::samples_in(std::min(duration_s(), kLongestReserveS), rate_hz));
  std::int64_t next_cell = 0;
  const auto give = [&] {
    const auto first_cell = static_cast<double>(next_cell - std::ssize(stretch));
    if (!stretch.empty()) take(start_s() + (first_cell + 0.5) / rate_hz, stretch);
    stretch.clear();
  };
  const double sign = choice.inverted ? -1 : 1;
  const std::size_t channels = info_.channels.size();
  signal::Resampler resampler(rate_hz, start_s());

  for (std::size_t i = 0; i < size(); ++i) {
    if (clock_stepped_[i] != 0) resampler.cut();
    resampler.push(times_s_[i], values_[channels * i + choice.channel],
                   [&](std::int64_t cell, double mean) {
                     if (cell != next_cell) give();
                     next_cell = cell + 1;
                     stretch.push_back(sign * mean);
                   });
  }
  give();
}

std::size_t Track::index_at(double time_s) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(times_s_, time_s) - times_s_.begin());
}

}  // namespace samepulse::eval
