#pragma once

#include <vector>

#include "core/signal/frame.hpp"
#include "sim/person.hpp"
#include "sim/pulse_wave.hpp"
#include "sim/random.hpp"

namespace samepulse::service {

/// The pulse that a phone would read from a simulated person's face.
class SimulatedCamera {
 public:
  /// The person's time starts at `epoch_s`.
  SimulatedCamera(const sim::Person& person, double epoch_s);

  /// The frames that have fallen due.
  std::vector<Frame> capture(double now_s);

 private:
  sim::PulseWave blood_;
  sim::Random noise_;
  double epoch_s_;
  std::int64_t next_ = 0;
};

}  // namespace samepulse::service
