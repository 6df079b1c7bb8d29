#include "core/signal/butterworth.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "core/refuse.hpp"

namespace samepulse::signal {

template <typename Real>
BandPassOf<Real>::BandPassOf(Band band, std::size_t order, double rate_hz) : order_(order) {
  if (order < 1 || order > kMaxOrder || band.low_hz <= 0 || band.high_hz <= band.low_hz ||
      band.high_hz >= rate_hz / 2) {
    refuse("a band-pass needs an order of 1 to 4 and a band below Nyquist");
  }
  using Complex = std::complex<Real>;
  constexpr Real kPi = std::numbers::pi_v<Real>;
  constexpr Real kOne = 1;
  // Edges pre-warped for the bilinear transform z = (1 + s) / (1 − s).
  const Real low = std::tan(kPi * static_cast<Real>(band.low_hz / rate_hz));
  const Real high = std::tan(kPi * static_cast<Real>(band.high_hz / rate_hz));
  const Real width = high - low;

  std::size_t filled = 0;
  const auto add_section = [&](Complex first, Complex second) {
    const Complex z1 = (kOne + first) / (kOne - first);
    const Complex z2 = (kOne + second) / (kOne - second);
    sections_[filled++] = {.a1 = -(z1 + z2).real(), .a2 = (z1 * z2).real()};
    gain_ *= width / ((kOne - first) * (kOne - second)).real();
  };
  // Each pole of the low-pass prototype in the upper half plane splits into two.
  for (std::size_t k = 0; 2 * k < order; ++k) {
    const Real angle = kPi * static_cast<Real>(2 * k + order + 1) / static_cast<Real>(2 * order);
    const Complex centre = std::polar(width / 2, angle);
    const Complex split = std::sqrt(centre * centre - low * high);
    if (2 * k + 1 == order) {
      add_section(centre + split, centre - split);
    } else {
      add_section(centre + split, std::conj(centre + split));
      add_section(centre - split, std::conj(centre - split));
    }
  }
}

template <typename Real>
void BandPassOf<Real>::reset(Real level) {
  level_ = level;
  for (Section& section : sections_) section.state1 = section.state2 = 0;
}

template <typename Real>
void BandPassOf<Real>::filter(std::span<const Real> values, std::span<Real> filtered) {
  // A copy's states can stay in registers.
  BandPassOf copy = *this;
  for (std::size_t i = 0; i < values.size(); ++i) filtered[i] = copy.step(values[i]);
  *this = copy;
}

template <typename Real>
void BandPassOf<Real>::filter_both_ways(std::span<Real> values, std::size_t padding,
                                        std::span<Real> scratch) {
  if (values.empty()) return;
  const std::size_t last = values.size() - 1;
  padding = std::min({padding, last, scratch.size()});
  const std::span tail = scratch.first(padding);
  for (std::size_t i = 0; i < padding; ++i) tail[i] = 2 * values[last] - values[last - 1 - i];

  reset(2 * values[0] - values[padding]);
  for (std::size_t i = padding; i > 0; --i) step(2 * values[0] - values[i]);
  filter(values, values);
  filter(tail, tail);

  reset(tail.empty() ? values[last] : tail.back());
  for (std::size_t i = padding; i-- > 0;) step(tail[i]);
  std::ranges::reverse(values);
  filter(values, values);
  std::ranges::reverse(values);
}

template class BandPassOf<float>;
template class BandPassOf<double>;

}  // namespace samepulse::signal
