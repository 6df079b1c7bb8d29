#include "core/nn/vision/convolution.hpp"

#include <algorithm>
#include <array>

namespace samepulse::nn {
namespace {

/// Takes three taps to the six points 0, 1, −1, 2, −2 and ∞.
constexpr std::array<std::array<double, 3>, 6> kTapsToPoints{{{1. / 4, 0, 0},
                                                              {-1. / 6, -1. / 6, -1. / 6},
                                                              {-1. / 6, 1. / 6, -1. / 6},
                                                              {1. / 24, 1. / 12, 1. / 6},
                                                              {1. / 24, -1. / 12, 1. / 6},
                                                              {0, 0, 1}}};

}  // namespace

Convolution::Convolution(std::span<const float> kernel, std::span<const float> offsets)
    : inputs(padded(kernel.size() / 9 / offsets.size())),
      outputs(padded(offsets.size())),
      weights(kTilePixels * inputs * outputs),
      bias(outputs) {
  const std::size_t pairs = kernel.size() / 9;
  for (std::size_t pixel = 0; pixel < kTilePixels; ++pixel) {
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      double sum = 0;
      for (std::size_t tap = 0; tap < 9; ++tap) {
        sum += kTapsToPoints[pixel / 6][tap / 3] * kTapsToPoints[pixel % 6][tap % 3] *
               kernel[tap * pairs + pair];
      }
      weights[(pixel * inputs + pair / offsets.size()) * outputs + pair % offsets.size()] =
          static_cast<float>(sum);
    }
  }
  std::ranges::copy(offsets, bias.begin());
}

void gather_blocks(std::span<const float> image, std::size_t side, std::size_t channels,
                   std::span<float> rows) {
  const std::size_t half = (side + 1) / 2;
  float* target = rows.data();
  for (std::size_t block = 0; block < half * half; ++block) {
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const std::size_t y = block / half * 2 + corner / 2;
      const std::size_t x = block % half * 2 + corner % 2;
      target = y < side && x < side
                   ? std::copy_n(&image[(y * side + x) * channels], channels, target)
                   : std::fill_n(target, channels, 0.0F);
    }
  }
}

}  // namespace samepulse::nn
