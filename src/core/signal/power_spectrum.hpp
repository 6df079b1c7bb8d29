#pragma once

#include <span>
#include <vector>

namespace samepulse::signal {

/// A real Fourier transform that works in place and in floats, for lack of a wearable's memory.
class PowerSpectrum {
 public:
  /// `size` is a power of two, from 8.
  explicit PowerSpectrum(std::size_t size);

  /// Takes `size` values, and returns the squared magnitudes of bins 0 to size / 2, which then lie
  /// at their start.
  std::span<float> of(std::span<float> values) const;

 private:
  void transform_pairs(std::span<float> values) const;

  /// Of a quarter turn, both ends included.
  std::vector<float> cosines_;
};

}  // namespace samepulse::signal
