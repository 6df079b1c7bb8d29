#pragma once

#include "core/guard/scorer.hpp"

namespace samepulse::guard {

/// Lets through windows that hold a pulse: a plain one at once, and a faint one if it persists,
/// since noise looks like a pulse only now and then. The model must outlive it.
class PulseGate {
 public:
  PulseGate(const nn::Model& model, std::size_t summary_size);

  /// Takes every window of a stretch in turn, with the encoder's summary of it.
  bool passes(std::span<const float> summary, float quality);
  void reset();

 private:
  static constexpr float kFirstMean = -4;

  Scorer scorer_;
  /// The running mean of the scorer's evidence.
  float mean_ = kFirstMean;
};

}  // namespace samepulse::guard
