#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/signal/frame.hpp"
#include "core/signal/recent_wave.hpp"
#include "core/signal/resampler.hpp"
#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// Keeps the last 8 s of each pulse channel on an even grid, to be checked for a pulse every 2 s.
class PulseProbe {
 public:
  static constexpr double kWindowS = 8;
  static constexpr double kEveryS = 2;

  struct Channel {
    Resampler resampler;
    /// Since the last hole.
    RecentWave recent;
    std::optional<std::int64_t> last_cell;
  };

  PulseProbe(Sensor sensor, double rate_hz);

  /// Hears each new cell of a channel: its number, counted from the first frame, and its value.
  using Listener = std::function<void(std::size_t channel, std::int64_t cell, double value)>;

  /// Returns whether a check is due.
  bool push(const Frame& frame, const Listener& listener = {});
  /// The next frame follows a hole.
  void cut();
  /// Starts over, and wipes the signal.
  void reset();

  /// The channel's last 8 s, or as much as has come since a hole, or nothing if it has stopped. It
  /// lasts until the next frame.
  Samples window(std::size_t channel);
  [[nodiscard]] bool is_whole(Samples window) const { return window.size() == window_cells_; }

  /// Their cells count from the first frame.
  [[nodiscard]] std::span<Channel> channels() { return channels_; }

 private:
  double rate_hz_;
  std::size_t window_cells_;
  std::vector<Channel> channels_;
  std::optional<double> origin_s_;
  double due_s_ = 0;
};

}  // namespace samepulse::signal
