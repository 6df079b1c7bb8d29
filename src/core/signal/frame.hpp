#pragma once

#include <array>
#include <cstddef>

namespace samepulse {

/// The most pulse channels that one sensor may offer to choose from.
inline constexpr std::size_t kMaxChannels = 8;

/// Missing samples are bridged up to this long. Anything longer is a hole.
inline constexpr double kMaxBridgedGapS = 0.5;

/// Which way a sensor's systolic peaks point.
enum class Polarity { automatic, up, down };

/// What the core must know of a sensor before its first sample.
struct Sensor {
  std::size_t channels = 1;
  Polarity polarity = Polarity::automatic;
};

/// One instant of a sensor's channels.
struct Frame {
  double time_s = 0;
  /// NaN marks a missing sample.
  std::array<double, kMaxChannels> values{};
  /// How long after `time_s` the frame could first have been known: its source's look-ahead.
  double delay_s = 0;
  /// The clock stepped since the last frame. That is a hole, however close the two times are.
  bool clock_stepped = false;
};

}  // namespace samepulse
