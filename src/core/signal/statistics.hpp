#pragma once

#include <cmath>
#include <cstddef>
#include <span>

namespace samepulse::signal {

/// The papers' methods work in doubles, as their libraries do.
using Values = std::span<const double>;
/// The default methods work in floats, since a Cortex-M has no other arithmetic in hardware. Raw
/// counts lose their level first.
using Samples = std::span<const float>;

/// Population moments, as NumPy and SciPy give by default. All are 0 where they are undefined.
struct Moments {
  double mean = 0;
  double deviation = 0;
  double skewness = 0;
  double excess_kurtosis = 0;
};

Moments moments(Values values);
Moments moments(Samples values);
double mean(Values values);
float mean(Samples values);
/// Reorders the values.
double median(std::span<double> values);
float median(std::span<float> values);
double dot(Values first, Values second);
float dot(Samples first, Samples second);
/// These are 0 when either side is flat.
double cosine_similarity(Values first, Values second);
float cosine_similarity(Samples first, Samples second);
double pearson(Values first, Values second);
/// To mean 0 and deviation 1; a flat line becomes zeros.
void standardise(std::span<double> values);
void standardise(std::span<float> values);
/// Takes out the best line, or with degree 2 the best parabola.
void detrend(std::span<double> values, int degree);
void detrend(std::span<float> values, int degree);
/// The line through the values at a fractional position, held level past the ends.
double interpolate(Values values, double position);
float interpolate(Samples values, float position);
/// Where the parabola through three neighbours peaks, from −0.5 to 0.5 around the middle one.
double peak_offset(double before, double at, double after);

/// The nearest whole number of samples.
inline std::size_t samples_in(double seconds, double rate_hz) {
  return static_cast<std::size_t>(std::lround(seconds * rate_hz));
}

}  // namespace samepulse::signal
