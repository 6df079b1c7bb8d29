#pragma once

#include <array>

namespace samepulse::camera {

/// Relative changes of red, green and blue, or a mix of them.
using Colour = std::array<double, 3>;
/// The mean product of each two.
using ColourPower = std::array<Colour, 3>;

/// How blood darkens each (de Haan and van Leest, Physiological Measurement, 2014).
inline constexpr Colour kBloodSignature{0.33, 0.77, 0.53};

inline double dot(const Colour& a, const Colour& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Colour cross(const Colour& a, const Colour& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double mean_power(const ColourPower& power) {
  return (power[0][0] + power[1][1] + power[2][2]) / 3;
}

/// Solves (power + ridge) · mix = target, by Cramer's rule. The ridge is above 0.
inline Colour solve(ColourPower power, double ridge, const Colour& target) {
  for (std::size_t i = 0; i < 3; ++i) power[i][i] += ridge;
  const double determinant = dot(power[0], cross(power[1], power[2]));
  return {dot(target, cross(power[1], power[2])) / determinant,
          dot(target, cross(power[2], power[0])) / determinant,
          dot(target, cross(power[0], power[1])) / determinant};
}

}  // namespace samepulse::camera
