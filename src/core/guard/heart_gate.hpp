#pragma once

#include "core/guard/scorer.hpp"
#include "core/signal/liveness.hpp"

namespace samepulse::guard {

/// What the scorer of hearts is told. One window is too short to tell a slight variation from
/// noise, so the latest signs of life come with their running mean and their usual change.
class LifeHistory {
 public:
  static constexpr std::size_t kSigns = std::tuple_size_v<signal::LifeSigns>;
  /// The last is the logarithm of how many windows the means stand for.
  static constexpr std::size_t kFeatureCount = 3 * kSigns + 1;

  std::span<const float> add(const signal::LifeSigns& signs);
  void wipe();

 private:
  std::array<float, kFeatureCount> features_{};
  float windows_ = 0;
};

/// Clipping, a filter or a second lamp can give a machine a shape that liveness doesn't know, and
/// now and then a window that passes for a heart's. But a machine stays as it is, so this sums a
/// scorer's log odds over the windows. The model must outlive it.
class HeartGate {
 public:
  explicit HeartGate(const nn::Model& model);

  /// Takes each window that holds a pulse, in turn.
  bool passes(const signal::LifeSigns& signs, float quality);
  /// Whether the sum is further in debt than a heart's gets.
  [[nodiscard]] bool sees_machine() const;
  /// What follows may be another channel's, and is not averaged with what came before.
  void interrupt() { history_.wipe(); }
  void reset();

 private:
  Scorer scorer_;
  LifeHistory history_;
  /// A fading sum of the log odds beyond the least that pass, weighted by quality.
  float credit_ = 0;
};

}  // namespace samepulse::guard
