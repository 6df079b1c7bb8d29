#pragma once

#include "core/guard/scorer.hpp"
#include "core/signal/liveness.hpp"

namespace samepulse::guard {

/// Clipping, a filter or a second lamp can give a machine a shape that liveness doesn't know, and
/// now and then a window that passes for a heart's. But a machine stays as it is, so this goes by
/// the mean of a scorer's log odds over all windows. The model must outlive it.
class HeartGate {
 public:
  explicit HeartGate(const nn::Model& model);

  /// Takes each window that holds a pulse, in turn.
  bool passes(const signal::LifeSigns& signs, float quality);
  void reset();

 private:
  Scorer scorer_;
  /// Fading sums.
  float evidence_ = 0;
  float weight_ = 0;
};

}  // namespace samepulse::guard
