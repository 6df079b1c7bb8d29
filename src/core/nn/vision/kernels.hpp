#pragma once

#include <cstddef>
#include <span>

#include "core/nn/linear.hpp"
#include "core/nn/vision/convolution.hpp"

/// The camera networks' arithmetic, in the widest vectors that the processor has. It fuses
/// multiplies with adds, so unlike `add_products` its last bits depend on the processor. Images are
/// rows of pixels, and pixels are runs of channels. Counts of channels are multiples of
/// `kChannelStep`. Outputs may be longer than needed, and must not overlap inputs. Nothing here
/// allocates.
namespace samepulse::nn::kernels {

/// Applies the layer to each row of `layer.inputs()` values, and gives rows of `layer.stride()`.
void multiply(const Linear& layer, std::span<const float> rows, std::span<float> output);

/// `scratch` holds `Convolution::kScratchSize` values.
void convolve(const Convolution& layer, std::span<const float> image, std::size_t side,
              std::span<float> output, Activation activation, std::span<float> scratch);

void add_to_each_row(std::span<const float> addend, std::span<float> rows);

/// Adds `weight` times each row to `sum`.
void add_up_rows(std::span<const float> rows, float weight, std::span<float> sum);

/// x·sigmoid(x), in place.
void silu(std::span<float> values);

/// Updates each value's running mean and variance, of which the share `keep` stays, and gives its
/// standard score, softly limited to ±3.
void standardise_running(std::span<const float> values, float keep, std::span<float> means,
                         std::span<float> variances, std::span<float> output);

/// For the first `used` values of frames that lie `stride` apart: takes the least-squares line over
/// time out of each, and scales the rest to a mean square of 1.
void standardise_over_time(std::span<float> frames, std::size_t stride, std::size_t used);

/// state ← decay·state + gain·write. Gives state·read.
float update_state(std::span<float> state, float decay, float gain, std::span<const float> write,
                   std::span<const float> read);

}  // namespace samepulse::nn::kernels
