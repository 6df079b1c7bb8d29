#include "core/signal/fft.hpp"

#include <algorithm>
#include <unsupported/Eigen/FFT>
#include <vector>

namespace samepulse::signal {

struct Fft::Plan {
  Eigen::FFT<double> engine;
  std::vector<double> input;
  std::vector<std::complex<double>> output;
};

Fft::Fft(std::size_t size) : plan_(std::make_unique<Plan>()) {
  plan_->engine.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  plan_->input.resize(size);
  plan_->output.resize(size / 2 + 1);
  // Eigen allocates its tables on first use.
  transform({});
}

Fft::Fft(Fft&&) noexcept = default;
Fft& Fft::operator=(Fft&&) noexcept = default;
Fft::~Fft() = default;

std::span<const std::complex<double>> Fft::transform(Values values) {
  auto& input = plan_->input;
  const auto end =
      std::ranges::copy(values.first(std::min(values.size(), input.size())), input.begin());
  std::fill(end.out, input.end(), 0);
  plan_->engine.fwd(plan_->output.data(), input.data(), std::ssize(input));
  return plan_->output;
}

}  // namespace samepulse::signal
