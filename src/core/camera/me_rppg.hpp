#pragma once

#include <vector>

#include "core/camera/extractor.hpp"
#include "core/nn/vision/convolution.hpp"
#include "core/nn/vision/mamba.hpp"

namespace samepulse::camera {

/// The ME-rPPG network (arXiv 2504.01774): a value for each crop, with no look-ahead.
class MeRppg final : public Extractor {
 public:
  /// Asks for tensors by their roles, such as "block0.unit1.conv2_w".
  explicit MeRppg(const Weights& weights);

  [[nodiscard]] Timing timing() const override { return {.warm_up_crops = 60, .lead_s = 0.035}; }
  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  /// Sums an image up, remembers that over time, and lets the memory steer the image's filter.
  struct Unit {
    Unit(const Weights& weights, const std::string& prefix, std::size_t side);

    Convolution look;
    Dense describe;
    Mamba memory;
    Dense steer;
    Convolution filter;
    Floats means;
    Floats variances;
  };

  /// Two units with a shortcut, and then half the side.
  struct Block {
    Block(const Weights& weights, const std::string& prefix, std::size_t image_side,
          std::size_t inputs);

    std::size_t side;
    Dense mix;
    std::array<Unit, 2> units;
    Dense shrink;
  };

  void run(Unit& unit, std::size_t side, std::span<const float> input, std::span<float> output);
  std::span<const float> run(Block& block, std::span<const float> input);

  std::vector<Block> blocks_;
  Dense head_mix_;
  std::array<Mamba, 2> head_memories_;
  Dense read_out_;

  Floats shortcut_;
  Floats image_;
  Floats standardised_;
  Floats scratch_;
  std::array<float, kChannelStep> pulse_{};
};

}  // namespace samepulse::camera
