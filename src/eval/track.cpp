#include "eval/track.hpp"

#include <algorithm>

#include "core/signal/resampler.hpp"
#include "io/roles.hpp"

namespace samepulse::eval {
namespace {

/// A duration may be mostly holes.
constexpr double kLongestReserveS = 24 * 3600;
constexpr std::size_t kBlockFrames = 128;

struct Cell {
  std::int64_t index;
  double mean;
};

/// Some frames of one channel.
struct Block {
  std::span<const double> times_s;
  const double* values;
  std::size_t stride;
  const std::uint8_t* clock_stepped;
};

/// Its loop calls nothing, so the copy stays in registers.
[[gnu::flatten, gnu::noinline]] std::span<const Cell> resample(Block block,
                                                               signal::Resampler& resampler,
                                                               std::span<Cell> room) {
  signal::Resampler copy = resampler;
  Cell* next = room.data();
  for (std::size_t i = 0; i < block.times_s.size(); ++i) {
    if (block.clock_stepped[i] != 0) copy.cut();
    copy.push(block.times_s[i], block.values[block.stride * i],
              [&](std::int64_t index, double mean) { *next++ = {index, mean}; });
  }
  resampler = copy;
  return {room.data(), next};
}

}  // namespace

Track::Track(io::Source& source) : info_(source.info()) {
  while (const auto frame = source.next()) append(*frame);
  info_ = source.info();
  times_s_.shrink_to_fit();
  values_.shrink_to_fit();
  others_.shrink_to_fit();
  delays_s_.shrink_to_fit();
}

void Track::append(const Frame& frame) {
  times_s_.push_back(frame.time_s);
  values_.insert(values_.end(), frame.pulse.begin(),
                 frame.pulse.begin() + std::ssize(info_.channels));
  io::for_each_other(info_.others, frame, [&](float value) { others_.push_back(value); });
  delays_s_.push_back(static_cast<float>(frame.delay_s));
  clock_stepped_.push_back(frame.clock_stepped ? 1 : 0);
}

Frame Track::frame(std::size_t index) const {
  Frame frame{.time_s = times_s_[index],
              .delay_s = delays_s_[index],
              .clock_stepped = clock_stepped_[index] != 0};
  const std::size_t channels = info_.channels.size();
  for (std::size_t i = 0; i < channels; ++i) frame.pulse[i] = values_[index * channels + i];
  std::size_t count = 0;
  io::for_each_other(info_.others, frame, [&](float) { ++count; });
  const float* other = others_.data() + index * count;
  io::for_each_other(info_.others, frame, [&](float& value) { value = *other++; });
  return frame;
}

void Track::for_each_stretch(signal::ChannelChoice choice, double rate_hz,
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

  // A frame completes at most the cells of a bridged gap.
  std::vector<Cell> cells(kBlockFrames * (signal::samples_in(kMaxBridgedGapS, rate_hz) + 2));
  for (std::size_t first = 0; first < size(); first += kBlockFrames) {
    const std::size_t count = std::min(kBlockFrames, size() - first);
    const Block block{std::span(times_s_).subspan(first, count),
                      &values_[channels * first + choice.channel], channels,
                      &clock_stepped_[first]};
    for (const auto [cell, mean] : resample(block, resampler, cells)) {
      if (cell != next_cell) give();
      next_cell = cell + 1;
      stretch.push_back(sign * mean);
    }
  }
  give();
}

std::size_t Track::index_at(double time_s) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(times_s_, time_s) - times_s_.begin());
}

}  // namespace samepulse::eval
