#pragma once

#include <functional>
#include <optional>

#include "core/signal/channel_vote.hpp"
#include "core/signal/pulse_probe.hpp"

namespace samepulse::signal {

struct PulseSample {
  double time_s = 0;
  double value = 0;
  /// The first sample, or the first after a hole.
  bool starts_stretch = false;
};

/// A sensor's frames to one upright pulse at an even rate. It gives nothing until it has seen an
/// unmistakable pulse. That fixes the channel and the polarity, and the 8 s that showed it are
/// given at once. It keeps checking the other channels, for one that would serve better.
class PulseStream {
 public:
  using Sink = std::function<void(const PulseSample&)>;

  /// It gives the rate of the check, which takes 8 s and must outlive it.
  PulseStream(Sensor sensor, PulseCheck& check, Sink sink);

  /// A channel with a pulse, and that pulse's RMS.
  struct Rival {
    ChannelChoice choice;
    double size = 0;
  };

  /// Returns whether it is time to look for a rival.
  bool push(const Frame& frame);
  /// The same until there is a choice, for a caller who wants the `guess`'s values meanwhile.
  void vote_on(const Frame& frame, const Sink& guessed);
  /// One whose pulse has been far clearer than the chosen channel's, which may be known to lack
  /// one.
  std::optional<Rival> find_clearer(bool chosen_lacks_pulse);
  /// The clearest of those that had a pulse, and still had one in the last seconds.
  std::optional<Rival> find_survivor(double seconds);
  /// One that had a pulse, and whose last seconds are as loud and smooth as a moving body's.
  std::optional<Rival> find_restless(double seconds);
  /// The next frame follows a hole.
  void cut() { probe_.cut(); }
  /// Starts over, for a new wearer.
  void reset();
  /// The next check chooses, however unclear the pulse.
  void hurry() { is_hurried_ = true; }
  /// Gives every sample from here on, with a choice that was made elsewhere.
  void choose(ChannelChoice choice) { choice_ = choice; }
  void guess_channel(std::size_t channel) { guessed_channel_ = channel; }

  /// The first channel unless it is told another, and upright unless it is known not to be.
  [[nodiscard]] ChannelChoice guess() const {
    return {guessed_channel_, sensor_.polarity == Polarity::down};
  }
  [[nodiscard]] const std::optional<ChannelChoice>& choice() const { return choice_; }

 private:
  void vote();
  Samples latest(std::size_t channel, double seconds);
  [[nodiscard]] Rival rival(std::size_t channel, const PulseEvidence& evidence) const;
  void emit(std::int64_t cell, double value);
  [[nodiscard]] double time_of(std::int64_t cell) const;

  Sensor sensor_;
  PulseCheck& check_;
  double rate_hz_;
  Sink sink_;
  PulseProbe probe_;
  ChannelVote vote_;
  std::optional<ChannelChoice> choice_;
  /// For each channel, running means of its checks.
  std::array<PulseEvidence, kMaxChannels> usual_{};
  std::size_t guessed_channel_ = 0;
  std::size_t looks_ = 0;
  bool is_hurried_ = false;
  std::optional<double> origin_s_;
  std::optional<std::int64_t> last_emitted_;
};

}  // namespace samepulse::signal
