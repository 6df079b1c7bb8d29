#pragma once

#include "core/guard/scorer.hpp"
#include "core/signal/liveness.hpp"

namespace samepulse::guard {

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
  void reset();

 private:
  Scorer scorer_;
  /// A fading sum of the log odds beyond the least that pass, weighted by quality.
  float credit_ = 0;
};

}  // namespace samepulse::guard
