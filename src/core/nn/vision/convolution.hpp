#pragma once

#include <span>

#include "core/nn/floats.hpp"

namespace samepulse::nn {

/// A 3×3 convolution with zeros around the image, prepared for Winograd's F(4×4, 3×3), which takes
/// a quarter of the multiplications (Lavin and Gray, 2016).
struct Convolution {
  /// The pixels of an input tile, 6×6.
  static constexpr std::size_t kTilePixels = 36;
  /// Tiles that go through the weights together: few enough to stay in the cache.
  static constexpr std::size_t kTilesAtOnce = 12;
  static constexpr std::size_t kMaxChannels = 64;
  static constexpr std::size_t kScratchSize = 2 * kTilePixels * kTilesAtOnce * kMaxChannels;

  /// `kernel` is [3, 3, in, out].
  Convolution(std::span<const float> kernel, std::span<const float> offsets);

  /// Both padded.
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  /// [tile pixel, in, out]
  Floats weights;
  Floats bias;
};

/// Copies each 2×2 block of a square image's pixels into one row, with zeros to the right and
/// below. A `Linear` of those rows is a 2×2 convolution with stride 2.
void gather_blocks(std::span<const float> image, std::size_t side, std::size_t channels,
                   std::span<float> rows);

}  // namespace samepulse::nn
