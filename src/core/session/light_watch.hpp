#pragma once

#include "core/signal/history.hpp"
#include "core/signal/pulse_check.hpp"
#include "core/signal/recent_wave.hpp"
#include "core/signal/texture.hpp"

namespace samepulse::session {

/// What a pulse channel that isn't flat says of its sensor's place, second by second. Off the skin
/// it is often as loud as on it.
class LightWatch {
 public:
  /// It takes the rate of the check, which takes 8 s and must outlive it.
  explicit LightWatch(signal::PulseCheck& check);

  /// Returns whether this sample completes a second. The rest are then up to date.
  bool push(double value);
  /// The last second was of the wearer. That counts only until there has been a pulse.
  void note_wear();
  /// It was of their pulse.
  void note_pulse();
  /// Starts a new stretch, and wipes the old one's samples. Its level is kept, so that a hole can't
  /// hide a step.
  void cut();
  /// The same, for a channel with a level of its own.
  void change_channel();
  /// Starts over, for a new wearer.
  void reset();

  /// Whether the last 8 s are of one size and rougher than the wearer's pulse, as the sensor's own
  /// noise and room light are.
  [[nodiscard]] bool is_steady_and_rough() const;
  /// The same, with no slow wave under them that may be a weak pulse.
  [[nodiscard]] bool is_hiss() const;
  /// Whether they repeat as only a machine does.
  bool is_flicker();
  /// Whether there are 8 s, with no pulse in them.
  bool lacks_pulse();
  /// Whether the level of raw counts stepped a few seconds ago, and not by a change of gain, after
  /// which it is steady again and the pulse goes on.
  bool has_stepped_off();

 private:
  struct Second : signal::Texture {
    float level = 0;
    float deviation = 0;
    /// Hjorth's: the RMS of the slope over the wave's, as a frequency.
    float mobility_hz = 0;
  };

  [[nodiscard]] Second second(std::size_t age) const;
  /// Over the last 8 s.
  [[nodiscard]] float mean(auto of_second) const;
  [[nodiscard]] bool is_level(std::size_t youngest, std::size_t count) const;
  void learn_smoothness();

  signal::PulseCheck& check_;
  std::size_t samples_in_second_;
  std::size_t stride_;
  signal::RecentWave recent_;
  signal::History<Second> seconds_;
  /// Running means over the wearer's pulse, once there has been some.
  float usual_smoothness_ = NAN;
  float usual_deviation_ = 0;
};

}  // namespace samepulse::session
