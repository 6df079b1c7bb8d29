#pragma once

#include <complex>
#include <memory>
#include <span>

#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// A real Fourier transform of one size. It keeps Eigen out of the headers.
class Fft {
 public:
  explicit Fft(std::size_t size);
  Fft(Fft&&) noexcept;
  Fft& operator=(Fft&&) noexcept;
  ~Fft();

  /// Bins 0 to size / 2 of the values padded with zeros, valid until the next call.
  std::span<const std::complex<double>> transform(Values values);

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

}  // namespace samepulse::signal
