#pragma once

#include <array>
#include <optional>

#include "core/signal/frame.hpp"
#include "core/signal/pulse_check.hpp"

namespace samepulse::signal {

struct ChannelChoice {
  std::size_t channel = 0;
  bool inverted = false;

  bool operator==(const ChannelChoice&) const = default;
};

/// Chooses a sensor's channel and polarity from its clean stretches alone, since noise has neither.
class ChannelVote {
 public:
  explicit ChannelVote(Sensor sensor) : sensor_(sensor) {}

  void add(std::size_t channel, const PulseEvidence& evidence) {
    if (!evidence.unmistakable()) return;
    strength_[channel] += evidence.strength;
    uprightness_[channel] += evidence.uprightness;
    ++stretches_[channel];
  }

  [[nodiscard]] ChannelChoice leader() const {
    std::size_t best = 0;
    for (std::size_t channel = 1; channel < sensor_.channels; ++channel) {
      if (strength_[channel] > strength_[best]) best = channel;
    }
    const bool automatic = sensor_.polarity == Polarity::automatic;
    return {best, automatic ? uprightness_[best] < 0 : sensor_.polarity == Polarity::down};
  }

  /// Whether more signal is unlikely to change the leader. A nearly symmetric wave takes longer.
  [[nodiscard]] bool settled() const {
    const std::size_t best = leader().channel;
    if (sensor_.polarity != Polarity::automatic) return stretches_[best] > 0;
    return std::abs(uprightness_[best]) >= 0.3 || stretches_[best] >= 3;
  }

 private:
  Sensor sensor_;
  std::array<double, kMaxChannels> strength_{};
  std::array<double, kMaxChannels> uprightness_{};
  std::array<int, kMaxChannels> stretches_{};
};

}  // namespace samepulse::signal
