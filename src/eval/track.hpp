#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/signal/channel_vote.hpp"
#include "io/source.hpp"

namespace samepulse::eval {

/// A recording in memory, compact enough to hold a whole data set.
class Track {
 public:
  Track() = default;
  explicit Track(io::SourceInfo info) : info_(std::move(info)) {}
  /// Reads the source to its end.
  explicit Track(io::Source& source);

  /// Times must rise.
  void append(const Frame& frame);

  [[nodiscard]] const io::SourceInfo& info() const { return info_; }
  [[nodiscard]] Sensor sensor() const { return info_.sensor(); }
  [[nodiscard]] std::size_t size() const { return times_s_.size(); }
  [[nodiscard]] Frame frame(std::size_t index) const;
  /// Resamples one channel as the guard does, and gives each stretch between holes, upright, with
  /// the time of its first value.
  void for_each_stretch(signal::ChannelChoice choice, double rate_hz,
                        const std::function<void(double, signal::Values)>& take) const;
  /// The first frame at or after a time, or `size()`.
  [[nodiscard]] std::size_t index_at(double time_s) const;

  [[nodiscard]] double start_s() const { return times_s_.empty() ? 0 : times_s_.front(); }
  [[nodiscard]] double end_s() const { return times_s_.empty() ? 0 : times_s_.back(); }
  [[nodiscard]] double duration_s() const { return end_s() - start_s(); }

 private:
  io::SourceInfo info_;
  std::vector<double> times_s_;
  std::vector<double> values_;
  /// Motion and contact, of which only the channels that `info_` declares.
  std::vector<float> others_;
  std::vector<float> delays_s_;
  std::vector<std::uint8_t> clock_stepped_;
};

}  // namespace samepulse::eval
