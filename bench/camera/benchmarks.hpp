#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <filesystem>
#include <vector>

namespace samepulse::bench {

void register_convolutions();

/// `models` holds the networks' files. `video` may be missing.
void register_networks(const std::filesystem::path& models, const std::filesystem::path& video);

/// What one core does at best, in its widest fused multiply-adds. Measured on the first call.
double peak_flops_per_s();

/// Adds the rate of floating-point operations, as a direct convolution would count them, and its
/// share of the peak.
void count_flops(benchmark::State& state, double flops_per_iteration);

/// Seeded values between −`size` and `size`.
std::vector<float> noise(std::size_t count, float size);

}  // namespace samepulse::bench
