#pragma once

#include <array>
#include <vector>

#include "core/signal/pulse_check.hpp"
#include "core/signal/pulse_probe.hpp"
#include "core/signal/texture.hpp"

namespace samepulse::session {

/// Tells a sensor on a body from one that lies on a table, before there is a template to go by. A
/// restless wrist may show no clear pulse for minutes, but its signal is smooth and keeps changing
/// in size. Hiss, drift and a lamp are rough, or of one size.
class WearWatch {
 public:
  /// The check takes 8 s, and must outlive it.
  WearWatch(Sensor sensor, signal::PulseCheck& check);
  WearWatch(const WearWatch&) = delete;
  WearWatch& operator=(const WearWatch&) = delete;
  ~WearWatch() { reset(); }

  /// Returns whether this frame completes a fresh sign of wear, on any channel.
  bool push(const Frame& frame);
  /// Starts over, and wipes the signal.
  void reset();

  /// When it last felt what may be a pulse.
  [[nodiscard]] double pulse_s() const { return pulse_s_; }

 private:
  static constexpr std::size_t kSeconds = 24;

  struct Second : signal::Texture {
    /// The evidence of a pulse in the 8 s up to it.
    float strength = 0;
  };

  static bool is_restless_body(const signal::History<Second>& seconds);

  signal::PulseCheck& check_;
  /// Cells of the probe to one step of the slope.
  std::size_t stride_;
  signal::PulseProbe probe_;
  /// For each channel.
  std::vector<signal::History<Second>> seconds_;
  /// When each last gained one, from the first frame.
  std::array<float, kMaxChannels> fed_s_{};
  double first_s_ = HUGE_VAL;
  double pulse_s_ = -HUGE_VAL;
};

}  // namespace samepulse::session
