#pragma once

#include <array>
#include <deque>
#include <vector>

#include "sim/heart.hpp"

namespace samepulse::sim {

/// The skin's red, green and blue, in levels of 0 to 255.
constexpr std::array<double, 3> kSkinTone{182, 131, 108};
/// How much blood darkens each.
constexpr std::array<double, 3> kBloodColour{0.43, 1, 0.69};
/// The share of the green light that one beat takes away.
constexpr double kPulseDepth = 0.006;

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
