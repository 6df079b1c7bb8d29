#include "core/signal/welch.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/signal/wipe.hpp"

namespace samepulse::signal {

Welch::Welch(std::size_t segment, std::size_t fft_size, double rate_hz)
    : bin_hz_(rate_hz / static_cast<double>(fft_size)),
      fft_(fft_size),
      window_(segment),
      segment_(segment),
      first_(fft_size / 2 + 1),
      cross_(first_.size()),
      first_power_(first_.size()),
      second_power_(first_.size()) {
  for (std::size_t i = 0; i < segment; ++i) {
    const double turn = static_cast<double>(i) / static_cast<double>(segment);
    window_[i] = (1 - std::cos(2 * std::numbers::pi * turn)) / 2;
  }
}

std::span<const std::complex<double>> Welch::transform(Values values, std::size_t start) {
  const Values part = values.subspan(start, window_.size());
  const double level = mean(part);
  for (std::size_t i = 0; i < part.size(); ++i) segment_[i] = (part[i] - level) * window_[i];
  return fft_.transform(segment_);
}

void Welch::power_shares(Values values, std::span<double> shares) {
  std::ranges::fill(shares, 0);
  for (std::size_t start = 0; start + window_.size() <= values.size();
       start += window_.size() / 2) {
    const auto spectrum = transform(values, start);
    for (std::size_t bin = 0; bin < bins(); ++bin) shares[bin] += std::norm(spectrum[bin]);
  }
  // The other bins stand for their negative frequencies too.
  shares.front() /= 2;
  shares.back() /= 2;
  const double total = std::reduce(shares.begin(), shares.end());
  if (total > 0) {
    for (double& share : shares) share /= total;
  }
}

double Welch::coherence(Values first, Values second, Band band) {
  const auto low = static_cast<std::size_t>(std::ceil(band.low_hz / bin_hz_));
  const auto high = static_cast<std::size_t>(std::floor(band.high_hz / bin_hz_));
  std::ranges::fill(cross_, 0);
  std::ranges::fill(first_power_, 0);
  std::ranges::fill(second_power_, 0);
  for (std::size_t start = 0; start + window_.size() <= first.size(); start += window_.size() / 2) {
    std::ranges::copy(transform(first, start), first_.begin());
    const auto other = transform(second, start);
    for (std::size_t bin = low; bin <= high; ++bin) {
      cross_[bin] += first_[bin] * std::conj(other[bin]);
      first_power_[bin] += std::norm(first_[bin]);
      second_power_[bin] += std::norm(other[bin]);
    }
  }
  double total = 0;
  for (std::size_t bin = low; bin <= high; ++bin) {
    const double powers = first_power_[bin] * second_power_[bin];
    if (powers > 0) total += std::norm(cross_[bin]) / powers;
  }
  return total / static_cast<double>(high - low + 1);
}

void Welch::wipe() {
  fft_.transform({});
  signal::wipe(segment_, first_, cross_, first_power_, second_power_);
}

}  // namespace samepulse::signal
