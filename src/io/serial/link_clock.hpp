#pragma once

#include <deque>
#include <optional>

#include "core/signal/clock_fit.hpp"
#include "core/signal/frame.hpp"

namespace samepulse::io::serial {

struct Sample {
  std::array<double, kMaxChannels> values{};
  /// Since the sample before, on the device's clock or in lines.
  double ticks = 0;
  double arrived_s = 0;
};

/// Puts the samples of a one-way link on the host's clock. Their spacing is the device's, steered
/// gently towards the earliest arrivals. Samples that fall half a second behind and don't catch
/// up, or whose clock steps, follow a hole.
class LinkClock {
 public:
  /// With `refine_tick`, the length of a tick keeps being measured.
  LinkClock(double tick_s, bool refine_tick) : tick_s_(tick_s), refine_tick_(refine_tick) {}

  void push(const Sample& sample) { waiting_.push_back(sample); }
  /// Appends the frames whose times can be told by now.
  void release(double now_s, std::deque<Frame>& frames);

 private:
  /// The quickest arrival of one second.
  struct Mark {
    double opened_s;
    double ticks;
    double arrived_s;
  };

  [[nodiscard]] bool steps(const Sample& sample) const;
  [[nodiscard]] std::size_t on_time() const;
  Frame start_anew();
  Frame follow_on();
  void measure_tick(double arrived_s);

  double tick_s_;
  bool refine_tick_;
  std::deque<Sample> waiting_;
  signal::ClockFit fit_;
  std::deque<Mark> marks_;
  /// Of the last frame, since the last hole.
  double ticks_ = 0;
  double device_s_ = 0;
  std::optional<double> time_s_;
};

}  // namespace samepulse::io::serial
