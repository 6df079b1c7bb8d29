#include "core/signal/cycle_shape.hpp"

#include <algorithm>
#include <cmath>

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

/// Rectified mains on a capacitor, which runs down by `decay` time constants in a cycle.
constexpr Harmonics ripple(double decay) {
  constexpr int kSteps = 64;
  // exp(−iπ / kSteps): the mains turns half as fast as its ripple.
  constexpr Complex kStep(0.9987954562051724, -0.049067674327418015);
  Harmonics cycle{};
  Complex mains = 1;
  double charge = 1;
  for (int i = 0; i < kSteps; ++i, mains *= kStep, charge *= 1 - decay / kSteps) {
    const Complex turn = mains * mains;
    Complex term = std::max({charge, mains.real(), -mains.real()});
    for (Complex& harmonic : cycle) harmonic += term *= turn;
  }
  return cycle;
}

/// From a ripple of 8% to no smoothing.
constexpr auto kRipples = [] {
  std::array<Harmonics, 48> ripples{};
  for (double decay = 0.1; Harmonics & cycle : ripples) {
    cycle = ripple(decay);
    decay += 0.02 + 0.07 * decay;
  }
  return ripples;
}();

/// Timed from its crest, and with a fundamental of 1.
Harmonics shape_of(const Harmonics& cycle) {
  Harmonics shape = timed_from_crest(cycle);
  const double scale = 1 / shape.front().real();
  for (Complex& harmonic : shape) harmonic *= scale;
  return shape;
}

/// Upside down or played backwards too, as a sensor and aliasing may leave it.
double distance_from_ripple(const Harmonics& shape, double period) {
  std::array<double, std::tuple_size_v<Harmonics>> left{};
  for (double number = 1; double& share : left) {
    share = std::exp(-kBlur * (number * number - 1) / (period * period));
    ++number;
  }
  double nearest = HUGE_VAL;
  for (const Harmonics& cycle : kRipples) {
    const Harmonics lamp = shape_of(cycle);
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
