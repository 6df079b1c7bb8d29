#pragma once

#include <algorithm>
#include <array>
#include <numbers>

/// The shapes of rectified mains on a capacitor, worked out by the compiler so that they lie in
/// flash. Its mathematics has no exponential, root or complex number, hence these.
namespace samepulse::signal {

/// From a ripple of 8% to no smoothing.
inline constexpr std::size_t kRippleCount = 48;

/// One harmonic of each, timed from the fundamental's crest and as a share of it.
struct RippleHarmonic {
  std::array<float, kRippleCount> reals;
  std::array<float, kRippleCount> imaginaries;
};

struct ConstantPhasor {
  double real = 0;
  double imaginary = 0;

  constexpr ConstantPhasor operator*(ConstantPhasor by) const {
    return {real * by.real - imaginary * by.imaginary, real * by.imaginary + imaginary * by.real};
  }
  constexpr ConstantPhasor operator+(ConstantPhasor more) const {
    return {real + more.real, imaginary + more.imaginary};
  }
  /// By Taylor's series, for a magnitude under 1.
  [[nodiscard]] constexpr ConstantPhasor exponential() const {
    ConstantPhasor sum{1};
    for (int n = 12; n > 0; --n) sum = ConstantPhasor{1} + sum * *this * ConstantPhasor{1.0 / n};
    return sum;
  }
  /// By Heron's rule.
  [[nodiscard]] constexpr double magnitude() const {
    double root = 1;
    for (int i = 0; i < 12; ++i) root = (root + (real * real + imaginary * imaginary) / root) / 2;
    return root;
  }
};

/// The second to the fifth harmonic.
consteval std::array<RippleHarmonic, 4> ripples() {
  constexpr int kSteps = 64;
  constexpr auto kHalfStep = ConstantPhasor{0, -std::numbers::pi / kSteps}.exponential();
  std::array<RippleHarmonic, 4> shapes{};
  // The time constants by which the capacitor runs down in a cycle.
  double decay = 0.1;
  for (std::size_t lamp = 0; lamp < kRippleCount; ++lamp, decay += 0.02 + 0.07 * decay) {
    const double kept = ConstantPhasor{-decay / kSteps}.exponential().real;
    std::array<ConstantPhasor, 1 + shapes.size()> cycle{};
    ConstantPhasor mains{1};
    double charge = 1;
    for (int i = 0; i < kSteps; ++i, mains = mains * kHalfStep, charge *= kept) {
      const ConstantPhasor turn = mains * mains;
      ConstantPhasor term{std::max({charge, mains.real, -mains.real})};
      for (ConstantPhasor& harmonic : cycle) harmonic = harmonic + (term = term * turn);
    }
    const ConstantPhasor scale{1 / cycle[0].magnitude()};
    const ConstantPhasor back = ConstantPhasor{cycle[0].real, -cycle[0].imaginary} * scale;
    ConstantPhasor turn = back * scale;
    for (std::size_t k = 0; k < shapes.size(); ++k) {
      turn = turn * back;
      shapes[k].reals[lamp] = static_cast<float>((cycle[k + 1] * turn).real);
      shapes[k].imaginaries[lamp] = static_cast<float>((cycle[k + 1] * turn).imaginary);
    }
  }
  return shapes;
}

}  // namespace samepulse::signal
