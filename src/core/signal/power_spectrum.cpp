#include "core/signal/power_spectrum.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace samepulse::signal {

PowerSpectrum::PowerSpectrum(std::size_t size) : cosines_(size / 4 + 1) {
  const float step = 2 * std::numbers::pi_v<float> / static_cast<float>(size);
  for (std::size_t i = 0; i + 1 < cosines_.size(); ++i)
    cosines_[i] = std::cos(step * static_cast<float>(i));
}

/// Cooley and Tukey's radix 2, on each two values as one complex number.
void PowerSpectrum::transform_pairs(std::span<float> values) const {
  const std::size_t size = values.size();
  for (std::size_t i = 0, mirror = 0; i < size; i += 2) {
    if (i < mirror) {
      std::swap(values[i], values[mirror]);
      std::swap(values[i + 1], values[mirror + 1]);
    }
    std::size_t bit = size / 2;
    for (; (mirror & bit) != 0; bit /= 2) mirror ^= bit;
    mirror |= bit;
  }
  const std::size_t quarter = size / 4;
  for (std::size_t half = 2; half < size; half *= 2) {
    for (std::size_t k = 0, angle = 0; k < half; k += 2, angle += size / half) {
      const bool is_acute = angle <= quarter;
      const float cosine = is_acute ? cosines_[angle] : -cosines_[2 * quarter - angle];
      const float sine = cosines_[is_acute ? quarter - angle : angle - quarter];
      for (std::size_t i = k; i < size; i += 2 * half) {
        float* const even = &values[i];
        float* const odd = even + half;
        const float real = cosine * odd[0] + sine * odd[1];
        const float imaginary = cosine * odd[1] - sine * odd[0];
        const float even_real = even[0];
        const float even_imaginary = even[1];
        even[0] = even_real + real;
        even[1] = even_imaginary + imaginary;
        odd[0] = even_real - real;
        odd[1] = even_imaginary - imaginary;
      }
    }
  }
}

std::span<float> PowerSpectrum::of(std::span<float> values) const {
  transform_pairs(values);
  const std::size_t last = values.size() / 2;
  const auto power = [](float real, float imaginary) {
    return real * real + imaginary * imaginary;
  };
  const float at_nyquist = power(values[0] - values[1], 0);
  values[0] = power(values[0] + values[1], 0);
  // Bins k and last − k hold the transforms of the even and of the odd values between them.
  for (std::size_t k = 1; 2 * k <= last; ++k) {
    float* const low = &values[2 * k];
    float* const high = &values[2 * (last - k)];
    const float even_real = (low[0] + high[0]) / 2;
    const float even_imaginary = (low[1] - high[1]) / 2;
    const float odd_real = (low[1] + high[1]) / 2;
    const float odd_imaginary = (high[0] - low[0]) / 2;
    const float cosine = cosines_[k];
    const float sine = cosines_[last / 2 - k];
    const float real = cosine * odd_real + sine * odd_imaginary;
    const float imaginary = cosine * odd_imaginary - sine * odd_real;
    low[0] = power(even_real + real, even_imaginary + imaginary);
    high[0] = power(even_real - real, even_imaginary - imaginary);
  }
  for (std::size_t k = 1; k < last; ++k) values[k] = values[2 * k];
  values[last] = at_nyquist;
  return values.first(last + 1);
}

}  // namespace samepulse::signal
