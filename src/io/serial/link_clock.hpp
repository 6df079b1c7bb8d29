#pragma once

#include <deque>
#include <optional>

#include "core/signal/clock_fit.hpp"
#include "core/signal/frame.hpp"

namespace samepulse::io::serial {

struct Sample {
  /// Not yet timed.
  Frame frame{};
  /// Since the sample before, on the device's clock or in lines.
  double ticks = 0;
  double arrived_s = 0;
};

/// Puts the samples of a one-way link on the host's clock. Their spacing is the device's, steered
/// gently towards the earliest arrivals. Samples that fall behind and don't catch up, as a batch
/// does, follow a hole. So do those whose clock steps.
class LinkClock {
 public:
  struct Timing {
    /// The seconds in one of a sample's `ticks`.
    double tick_s = 0;
    /// That is only an estimate from the arrivals.
    bool tick_is_measured = false;
    /// Whether the ticks are those of the device's clock.
    bool stamped = false;
    /// How far behind a sample may come, and still follow on.
    double most_lag_s = kMaxBridgedGapS;
  };

  explicit LinkClock(const Timing& timing)
      : tick_s_(timing.tick_s),
        refine_tick_(timing.tick_is_measured),
        stamped_(timing.stamped),
        most_lag_s_(timing.most_lag_s) {}

  void push(const Sample& sample);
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
  [[nodiscard]] bool may_catch_up(double now_s) const;
  /// Both time the first waiting sample.
  Frame start_anew();
  Frame follow_on();
  void measure_tick(double arrived_s);

  double tick_s_;
  bool refine_tick_;
  bool stamped_;
  double most_lag_s_;
  double arrived_s_ = HUGE_VAL;
  std::deque<Sample> waiting_;
  signal::ClockFit fit_;
  std::deque<Mark> marks_;
  /// Of the last frame, since the last hole.
  double ticks_ = 0;
  double device_s_ = 0;
  std::optional<double> time_s_;
};

}  // namespace samepulse::io::serial
