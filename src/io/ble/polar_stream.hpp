#pragma once

#include <deque>

#include "io/ble/polar_data.hpp"
#include "io/channels.hpp"
#include "io/serial/link_clock.hpp"

namespace samepulse::io::ble::polar {

/// The pulse's packets are longer than a gap that may be bridged, and motion goes on in packets of
/// its own while one is lost. So a sensor with motion declares a pause, which with the gap that is
/// allowed beside it covers one packet and seldom two. That is too short for a hand-over.
inline constexpr double kLostPacketPauseS = 1;

/// Spreads each packet's rows over time, and joins the pulse and the motion into frames. It goes by
/// the stamps, since announced rates lie: 135 Hz for 55, and 130 for 135.
class Stream {
 public:
  explicit Stream(std::vector<Channel> channels);

  /// For a new connection. It keeps the rate.
  void restart();
  void push_pulse(const Data& data, double now_s);
  void push_motion(const Data& data, double rate_hz, double factor);

  /// Makes the frames whose times can be told by now.
  void release(double now_s) { clock_.release(now_s, frames_); }
  void drop_frames() { frames_.clear(); }
  std::optional<Frame> pop();

  /// Once three packets have come.
  [[nodiscard]] std::optional<double> rate_hz() const;
  /// The holes between packets so far.
  [[nodiscard]] std::size_t losses() const { return losses_; }

 private:
  using Axes = std::array<float, 3>;

  void take_loss(double step_s, double now_s);
  Axes play_motion(double for_s);

  std::vector<Channel> channels_;
  serial::LinkClock clock_;
  std::deque<Frame> frames_;
  std::optional<std::uint64_t> stamp_ns_;
  /// The time from row to row in the latest packets. A loss only ever makes it seem longer.
  std::deque<double> steps_s_;
  std::size_t losses_ = 0;
  /// When the last two came that were too long to bridge.
  std::array<double, 2> losses_s_{-HUGE_VAL, -HUGE_VAL};
  /// On the sensor's clock, since the last row that was passed on. Rows are left out until that is
  /// past `least_hole_s_`.
  double since_s_ = 0;
  double least_hole_s_ = 0;

  std::deque<Axes> motion_;
  double motion_rate_hz_ = 0;
  /// How many of those rows are due.
  double motion_due_ = 0;
};

}  // namespace samepulse::io::ble::polar
