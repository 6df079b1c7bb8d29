#include "eval/track.hpp"

#include <algorithm>

namespace samepulse::eval {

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
  clock_stepped_.push_back(frame.clock_stepped);
}

Frame Track::frame(std::size_t index) const {
  Frame frame{.time_s = times_s_[index],
              .delay_s = delays_s_[index],
              .clock_stepped = clock_stepped_[index]};
  const std::size_t channels = info_.channels.size();
  for (std::size_t i = 0; i < channels; ++i) frame.values[i] = values_[index * channels + i];
  return frame;
}

std::size_t Track::index_at(double time_s) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(times_s_, time_s) - times_s_.begin());
}

}  // namespace samepulse::eval
