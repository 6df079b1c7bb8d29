#include "core/signal/cycle_shape.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace samepulse::signal {
namespace {

using Complex = std::complex<double>;

/// Few beats are nearly their own mirror image, or have weak even harmonics. So a wave must lie
/// further from those shapes than from a ramp, which many beats resemble.
constexpr double kMirrorWeight = 0.2;
constexpr double kEvenWeight = 2;
/// Rectified mains has a second harmonic of 0.2, and a filament none.
constexpr double kSharpestLamp = 0.22;
/// Resampling leaves exp(−kBlur·f²) of a harmonic, at f cycles a sample.
constexpr double kBlur = 4.5;

/// Timed from its crest, and with a fundamental of 1.
Harmonics shape_of(const Harmonics& cycle) {
  Harmonics shape = timed_from_crest(cycle);
  const double scale = 1 / shape.front().real();
  for (Complex& harmonic : shape) harmonic *= scale;
  return shape;
}

/// Rectified mains on a capacitor, which runs down by `decay` time constants in a cycle.
Harmonics ripple(double decay) {
  constexpr int kSteps = 64;
  Harmonics cycle{};
  for (int i = 0; i < kSteps; ++i) {
    const double turns = static_cast<double>(i) / kSteps;
    const Complex turn = std::polar(1.0, -2 * std::numbers::pi * turns);
    Complex term = std::max(std::exp(-decay * turns), std::abs(std::cos(std::numbers::pi * turns)));
    for (Complex& harmonic : cycle) harmonic += term *= turn;
  }
  return shape_of(cycle);
}

/// From a ripple of 8% to no smoothing.
auto ripples() {
  std::array<Harmonics, 48> shapes{};
  for (double decay = 0.1; Harmonics & shape : shapes) {
    shape = ripple(decay);
    decay += 0.02 + 0.07 * decay;
  }
  return shapes;
}

/// Upside down or played backwards too, as a sensor and aliasing may leave it.
double distance_from_ripple(const Harmonics& shape, double period) {
  std::array<double, std::tuple_size_v<Harmonics>> left{};
  for (double number = 1; double& share : left) {
    share = std::exp(-kBlur * (number * number - 1) / (period * period));
    ++number;
  }
  // Clang can't make complex numbers at compile time with GCC's library.
  static const auto kRipples = ripples();
  double nearest = HUGE_VAL;
  for (const Harmonics& lamp : kRipples) {
    for (const double side_up : {1, -1}) {
      for (const double direction : {1, -1}) {
        double distance = 0;
        double sign = side_up;
        for (std::size_t k = 1; k < shape.size(); ++k, sign *= side_up) {
          const Complex turned(lamp[k].real(), direction * lamp[k].imag());
          distance += std::norm(shape[k] - sign * left[k] * turned);
        }
        nearest = std::min(nearest, distance);
      }
    }
  }
  return nearest;
}

}  // namespace

Harmonics timed_from_crest(Harmonics cycle) {
  const Complex back = std::conj(cycle.front()) / std::sqrt(std::norm(cycle.front()));
  for (Complex turn = 1; Complex & harmonic : cycle) harmonic *= turn *= back;
  return cycle;
}

ShapeDistance distance_from_machines(const Harmonics& cycle, double period) {
  const Harmonics shape = shape_of(cycle);
  const auto [first, second, third, fourth, fifth] = shape;
  const auto power = [](auto... parts) { return ((parts * parts) + ...); };
  // The same played backwards: rectified mains, a filament, PWM.
  const double from_mirror = power(second.imag(), third.imag(), fourth.imag(), fifth.imag());
  const double sharpness = std::max(0.0, std::abs(second.real()) - kSharpestLamp);
  const double from_ripple = distance_from_ripple(shape, period);
  const double from_machine = std::min({
      from_ripple,
      kMirrorWeight * from_mirror,
      // The same played backwards and upside down: a sawtooth, a triangle.
      power(second.real(), third.imag(), fourth.real(), fifth.imag()),
      // Hum lacks the third harmonic, or has only a little of the even ones.
      std::norm(third),
      kEvenWeight * power(std::norm(second) + std::norm(fourth)),
  });
  return {std::min(from_ripple, from_mirror + power(sharpness)), from_machine};
}

}  // namespace samepulse::signal
