#pragma once

#include "io/video/live_face.hpp"
#include "sim/face.hpp"

namespace samepulse::service {

/// Films a simulated person as the phone's page would film a real one.
class SimulatedCamera {
 public:
  /// The person's time starts at `epoch_s`.
  SimulatedCamera(const sim::Person& person, double epoch_s) : face_(person), epoch_s_(epoch_s) {}

  void aim(const video::Aim& aim) { aim_ = aim; }
  /// The pictures that have fallen due.
  std::vector<video::Snapshot> capture(double now_s);

 private:
  sim::Face face_;
  double epoch_s_;
  std::optional<video::Aim> aim_;
  double next_s_ = 0;
  double view_at_s_ = 0;
};

}  // namespace samepulse::service
