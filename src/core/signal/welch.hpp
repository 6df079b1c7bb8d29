#pragma once

#include <complex>
#include <vector>

#include "core/signal/butterworth.hpp"
#include "core/signal/fft.hpp"

namespace samepulse::signal {

/// Welch's spectra as SciPy computes them: Hann windows that overlap by half, each less its mean.
class Welch {
 public:
  Welch(std::size_t segment, std::size_t fft_size, double rate_hz);

  [[nodiscard]] double bin_hz() const { return bin_hz_; }
  [[nodiscard]] std::size_t bins() const { return first_.size(); }

  /// Fills `bins()` values with each bin's share of the power.
  void power_shares(Values values, std::span<double> shares);

  /// The mean magnitude-squared coherence over the bins of a band, edges included.
  double coherence(Values first, Values second, Band band);

  void wipe();

 private:
  std::span<const std::complex<double>> transform(Values values, std::size_t start);

  double bin_hz_;
  Fft fft_;
  std::vector<double> window_;
  std::vector<double> segment_;
  std::vector<std::complex<double>> first_;
  std::vector<std::complex<double>> cross_;
  std::vector<double> first_power_;
  std::vector<double> second_power_;
};

}  // namespace samepulse::signal
