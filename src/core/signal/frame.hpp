#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

namespace samepulse {

/// The most pulse channels that one sensor may offer to choose from.
inline constexpr std::size_t kMaxChannels = 8;

/// Missing samples are bridged up to this long. Anything longer is a hole.
inline constexpr double kMaxBridgedGapS = 0.5;

/// The longest pause of its light that a sensor may declare.
inline constexpr double kLongestPauseS = 30;
/// Lossless batches of samples may come this far apart.
inline constexpr double kLongestBatchS = 10;

/// Which way a sensor's systolic peaks point.
enum class Polarity { automatic, up, down };

/// The channels that a sensor has beside its pulse.
struct OtherChannels {
  bool motion = false;
  bool conductance = false;
  bool temperature = false;
  bool on_skin = false;

  bool operator==(const OtherChannels&) const = default;
  [[nodiscard]] bool any() const { return *this != OtherChannels{}; }
};

/// What the core must know of a sensor before its first sample.
struct Sensor {
  /// Of the pulse.
  std::size_t channels = 1;
  Polarity polarity = Polarity::automatic;
  OtherChannels others{};
  /// To save its battery it may send no pulse for this long, up to `kLongestPauseS`, while its
  /// frames go on with motion or contact. Without those, a pause is a hole.
  double longest_pause_s = 0;
};

/// What a sensor knows of its contact with the skin.
struct Contact {
  /// Microsiemens.
  float conductance = NAN;
  /// Degrees Celsius.
  float temperature = NAN;
  /// The device's own verdict: 1 on the skin, and 0 off it.
  float on_skin = NAN;
};

/// One instant of a sensor's channels, by role. NaN marks a missing sample, or an absent channel.
/// A channel that is slower than the pulse may repeat its last sample, or be NaN until its next.
struct Frame {
  double time_s = 0;
  std::array<double, kMaxChannels> pulse{};
  /// How long after `time_s` the frame could first have been known: its source's look-ahead.
  double delay_s = 0;
  /// The clock stepped since the last frame. That is a hole, however close the two times are.
  bool clock_stepped = false;
  /// Acceleration along three axes, in g.
  std::array<float, 3> motion{NAN, NAN, NAN};
  Contact contact{};
};

/// The values in one row of a sensor's samples.
std::size_t row_size(const Sensor& sensor);
/// A row holds the pulse channels, and then the others in the order of `OtherChannels`.
Frame frame_of_row(const Sensor& sensor, double time_s, std::span<const double> row);

}  // namespace samepulse
