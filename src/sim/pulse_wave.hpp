#pragma once

#include <deque>
#include <vector>

#include "sim/heart.hpp"

namespace samepulse::sim {

/// The volume of blood in one patch of a person's skin: upright, about 1 high, with a mean near 0.
class PulseWave {
 public:
  /// `damping` is as in `SensorSpec`.
  PulseWave(const Person& person, double damping);

  /// Times must not fall from call to call.
  double at(double time_s);

 private:
  [[nodiscard]] double one_beat(double age_s) const;

  Heart heart_;
  /// What one beat adds to the volume, from its start until it has drained away.
  std::vector<double> response_;
  double mean_ = 0;
  /// The beats that still add something, and the first that is to come.
  std::deque<Beat> beats_;
};

}  // namespace samepulse::sim
