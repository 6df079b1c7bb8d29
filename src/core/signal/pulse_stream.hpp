#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/signal/channel_vote.hpp"
#include "core/signal/frame.hpp"
#include "core/signal/history.hpp"
#include "core/signal/pulse_check.hpp"
#include "core/signal/resampler.hpp"

namespace samepulse::signal {

struct PulseSample {
  double time_s = 0;
  double value = 0;
  /// The first sample, or the first after a hole.
  bool starts_stretch = false;
};

/// A sensor's frames to one upright pulse at an even rate. It gives nothing until it has seen an
/// unmistakable pulse. That fixes the channel and the polarity, and the 8 s that showed it are
/// given at once.
class PulseStream {
 public:
  using Sink = std::function<void(const PulseSample&)>;
  static constexpr double kWindowS = 8;

  PulseStream(Sensor sensor, double rate_hz, Sink sink);

  void push(const Frame& frame);
  /// The next frame follows a hole.
  void cut();
  /// Starts over, for a new wearer.
  void reset();
  /// Gives every sample from here on, with a choice that was made elsewhere.
  void choose(ChannelChoice choice) { choice_ = choice; }

  [[nodiscard]] const std::optional<ChannelChoice>& choice() const { return choice_; }

 private:
  struct Channel {
    Resampler resampler;
    /// Less `level`, so that floats hold raw optical counts well.
    History<float> recent;
    double level = 0;
    std::optional<std::int64_t> last_cell;
  };

  void weigh_channels(double elapsed_s, const Frame& frame);
  void keep(Channel& channel, std::int64_t cell, double value);
  void vote();
  void emit(std::int64_t cell, double value);

  Sensor sensor_;
  double rate_hz_;
  Sink sink_;
  PulseCheck check_;
  ChannelVote vote_;
  std::vector<Channel> channels_;
  std::vector<double> window_;
  std::optional<ChannelChoice> choice_;
  std::optional<double> origin_s_;
  double next_vote_s_ = 0;
  std::optional<std::int64_t> last_emitted_;
};

}  // namespace samepulse::signal
