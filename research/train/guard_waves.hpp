#pragma once

#include "core/guard/window.hpp"
#include "sim/draws.hpp"
#include "train/guard_disguise.hpp"
#include "train/guard_networks.hpp"

/// What the default guard's encoder learns from.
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
/// times its people, and each of its waves by its length.
class WavePicker {
 public:
  explicit WavePicker(std::vector<const Wave*> waves);

  [[nodiscard]] const std::vector<const Wave*>& waves() const { return waves_; }
  [[nodiscard]] std::size_t minutes() const;
  /// The chance of drawing a wave.
  [[nodiscard]] double share(std::size_t index) const;
  const Wave& pick(sim::Draws& draws) const;

 private:
  std::vector<const Wave*> waves_;
  std::vector<double> cumulative_;
};

/// Pairs of sets of windows from one wave, up to 40 minutes apart. Both get the same disguise. A
/// few pairs of one manifest share it, or telling the disguises apart would be most of the task.
/// Each window gets noise and motion of its own.
class BatchMaker {
 public:
  static constexpr std::size_t kPairs = 32;

  BatchMaker(const WavePicker& picker, std::uint64_t seed);

  EncoderBatch next();

 private:
  void append_set(const Wave& wave, double middle, Disguise disguise, std::vector<float>& rows);
  std::span<const float> some_noise();
  void disturb(std::vector<float>& window);

  const WavePicker& picker_;
  sim::Draws draws_;
  std::vector<std::vector<float>> noises_;
};

}  // namespace samepulse::lab
