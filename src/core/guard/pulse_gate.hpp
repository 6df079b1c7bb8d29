#pragma once

#include "core/guard/scorer.hpp"

namespace samepulse::guard {

/// Lets through glimpses that hold a pulse: a plain one at once, and a faint one if it persists,
/// since noise looks like a pulse only now and then. The model must outlive it.
class PulseGate {
 public:
  PulseGate(const nn::Model& model, std::size_t summary_size);

  /// Takes every glimpse of a stretch in turn, with the encoder's summary of it.
  bool passes(std::span<const float> summary, float quality);
  void reset();

 private:
  static constexpr float kFirstMean = -4;

  Judge judge_;
  /// The running mean of the judge's evidence.
  float mean_ = kFirstMean;
};

}  // namespace samepulse::guard
