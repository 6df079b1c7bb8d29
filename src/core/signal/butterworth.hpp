#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace samepulse::signal {

struct Band {
  double low_hz;
  double high_hz;
};

/// A Butterworth band-pass in second-order sections, designed as SciPy's `butter` does. Floats do
/// for rates of up to about a hundred times the band's low edge.
template <typename Real>
class BandPassOf {
 public:
  static constexpr std::size_t kMaxOrder = 4;

  BandPassOf(Band band, std::size_t order, double rate_hz);

  /// Forgets the past, as if the input had always been `level`.
  void reset(Real level = 0);

  /// Filters one sample, causally.
  Real step(Real value) {
    value = (value - level_) * gain_;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kMaxOrder; ++i) {
      if (i == order_) break;
      Section& section = sections_[i];
      const Real output = value + section.state1;
      section.state1 = section.state2 - section.a1 * output;
      section.state2 = -value - section.a2 * output;
      value = output;
    }
    return value;
  }

  /// In place of `step`, from the rise since the last sample. A float then never holds a level.
  Real step_by(Real rise) {
    const Real output = step(rise);
    sections_[0].state1 += rise * gain_;
    sections_[0].state2 += rise * gain_;
    return output;
  }

  /// The same as a `step` for each value, in less time. It may work in place.
  void filter(std::span<const Real> values, std::span<Real> filtered);

  /// Filters a finished stretch forward and backward, in place, which shifts no phase. The ends are
  /// extended by `padding` samples of odd reflection, as in SciPy's `sosfiltfilt`. `scratch` holds
  /// at least `padding` values.
  void filter_both_ways(std::span<Real> values, std::size_t padding, std::span<Real> scratch);

 private:
  /// (1 − z⁻²) / (1 + a1·z⁻¹ + a2·z⁻²)
  struct Section {
    // Kept apart, or the compiler pairs the states in a vector, which is slower here.
    Real a1 = 0;
    Real state1 = 0;
    Real a2 = 0;
    Real state2 = 0;
  };

  std::array<Section, kMaxOrder> sections_{};
  std::size_t order_;
  Real gain_ = 1;
  Real level_ = 0;
};

using BandPass = BandPassOf<double>;

}  // namespace samepulse::signal
