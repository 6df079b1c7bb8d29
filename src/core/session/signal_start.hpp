#pragma once

#include <array>
#include <cmath>

#include "core/signal/frame.hpp"

namespace samepulse::session {

/// After a login, the time for a sensor to start. Whoever wears it by then is enrolled, so it is
/// short.
inline constexpr double kSignalWithinS = 30;

/// Finds where a session may open. A sensor that is on, but not yet worn, may give a flat line.
class SignalStart {
 public:
  explicit SignalStart(Sensor sensor = {}) : channels_(sensor.channels) { forget(); }

  void forget() { last_.fill(NAN); }

  /// Whether any channel has moved since its last sample.
  bool moves(const Frame& frame) {
    bool moved = false;
    for (std::size_t i = 0; i < channels_; ++i) {
      if (std::isnan(frame.pulse[i])) continue;
      moved |= std::abs(frame.pulse[i] - last_[i]) > 0;
      last_[i] = frame.pulse[i];
    }
    return moved;
  }

 private:
  std::size_t channels_;
  std::array<double, kMaxChannels> last_{};
};

}  // namespace samepulse::session
