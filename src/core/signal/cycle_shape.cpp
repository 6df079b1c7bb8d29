#include "core/signal/cycle_shape.hpp"

#include <algorithm>
#include <cmath>

#include "core/signal/ripples.hpp"

namespace samepulse::signal {
namespace {

using Complex = std::complex<float>;

constexpr auto kRipples = ripples();

/// Few beats are nearly their own mirror image, or have weak even harmonics. So a wave must lie
/// further from those shapes than from a ramp, which many beats resemble.
constexpr float kMirrorWeight = 0.2F;
constexpr float kEvenWeight = 2;
/// Rectified mains has a second harmonic of 0.2, and a filament none.
constexpr float kSharpestLamp = 0.22F;
/// Resampling leaves exp(−kBlur·f²) of a harmonic, at f cycles a sample.
constexpr float kBlur = 4.5F;

/// Timed from its crest, and with a fundamental of 1.
Harmonics shape_of(const Harmonics& cycle) {
  Harmonics shape = timed_from_crest(cycle);
  const float scale = 1 / shape.front().real();
  for (Complex& harmonic : shape) harmonic *= scale;
  return shape;
}

/// Upside down or played backwards too, as a sensor and aliasing may leave it.
float distance_from_ripple(const Harmonics& shape, float period) {
  std::array<float, std::tuple_size_v<Harmonics>> left{};
  for (float number = 1; float& share : left) {
    share = std::exp(-kBlur * (number * number - 1) / (period * period));
    ++number;
  }
  float nearest = INFINITY;
  for (const float side_up : {1.0F, -1.0F}) {
    for (const float direction : {1.0F, -1.0F}) {
      std::array<float, kRippleCount> distances{};
      float sign = side_up;
      for (std::size_t k = 1; k < shape.size(); ++k, sign *= side_up) {
        const auto& [reals, imaginaries] = kRipples[k - 1];
        for (std::size_t lamp = 0; lamp < kRippleCount; ++lamp) {
          const Complex turned(reals[lamp], direction * imaginaries[lamp]);
          distances[lamp] += std::norm(shape[k] - sign * left[k] * turned);
        }
      }
      nearest = std::min(nearest, std::ranges::min(distances));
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

ShapeDistance distance_from_machines(const Harmonics& cycle, float period) {
  const Harmonics shape = shape_of(cycle);
  const auto [first, second, third, fourth, fifth] = shape;
  const auto power = [](auto... parts) { return ((parts * parts) + ...); };
  // The same played backwards: rectified mains, a filament, PWM.
  const float from_mirror = power(second.imag(), third.imag(), fourth.imag(), fifth.imag());
  const float sharpness = std::max(0.0F, std::abs(second.real()) - kSharpestLamp);
  const float from_ripple = distance_from_ripple(shape, period);
  const float from_machine = std::min({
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
