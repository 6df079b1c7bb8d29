#pragma once

#include "core/guard/window.hpp"
#include "sim/draws.hpp"
#include "train/guard_disguise.hpp"
#include "train/guard_networks.hpp"

/// What the default guard learns from.
namespace samepulse::lab {

/// A stretch of upright pulse with no hole, at the encoder's rate.
struct Wave {
  eval::Origin origin;
  std::vector<double> raw;
  /// Through the encoder's band-pass.
  std::vector<float> filtered;
  /// At each sample, if the recording has any.
  std::vector<guard::Conductance> conductances;
};

/// A recording's stretches of 40 s or more.
std::vector<Wave> read_waves(const eval::GuardRecording& recording);

/// Draws waves so that a small data set still counts: each manifest by the cube root of its hours
/// times its people, of whom up to `most_people` count, and each of its waves by its length.
class WavePicker {
 public:
  explicit WavePicker(std::vector<const Wave*> waves, std::size_t most_people = SIZE_MAX);

  [[nodiscard]] const std::vector<const Wave*>& waves() const { return waves_; }
  [[nodiscard]] std::size_t minutes() const;
  /// The chance of drawing a wave.
  [[nodiscard]] double share(std::size_t index) const;
  std::size_t pick_index(sim::Draws& draws) const;
  const Wave& pick(sim::Draws& draws) const { return *waves_[pick_index(draws)]; }

 private:
  std::vector<const Wave*> waves_;
  std::vector<double> cumulative_;
};

}  // namespace samepulse::lab
