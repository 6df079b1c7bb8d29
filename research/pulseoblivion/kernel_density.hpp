#pragma once

#include <span>

namespace samepulse::pulseoblivion {

/// The width of the kernel by Scott's rule, as SciPy's `gaussian_kde` takes it.
double scott_bandwidth(std::span<const double> values);

/// The Gaussian kernel density estimate at one place.
double kernel_density(std::span<const double> values, double bandwidth, double at);

}  // namespace samepulse::pulseoblivion
