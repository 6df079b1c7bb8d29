#pragma once

#include <vector>

#include "core/camera/extractor.hpp"
#include "core/nn/vision/convolution.hpp"
#include "core/nn/vision/mamba.hpp"

namespace samepulse::camera {

/// The ME-rPPG network (arXiv 2504.01774): a value for each crop, with no look-ahead.
class MeRppg final : public Extractor {
 public:
  /// Copies the tensors, which are named by their roles, such as "block0.unit1.conv2_w".
  explicit MeRppg(const nn::Model& model);

  [[nodiscard]] Timing timing() const override { return {.warm_up_crops = 60, .lead_s = 0.035}; }
  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  /// Sums an image up, remembers that over time, and lets the memory steer the image's filter.
  struct Unit {
    Unit(const nn::Model& model, const std::string& prefix, std::size_t side);

    nn::Convolution look;
    nn::Linear describe;
    nn::Mamba memory;
    nn::Linear steer;
    nn::Convolution filter;
    nn::Floats means;
    nn::Floats variances;
  };

  /// Two units with a shortcut, and then half the side.
  struct Block {
    Block(const nn::Model& model, const std::string& prefix, std::size_t image_side,
          std::size_t inputs);

    std::size_t side;
    nn::Linear mix;
    std::array<Unit, 2> units;
    nn::Linear shrink;
  };

  void run(Unit& unit, std::size_t side, std::span<const float> input, std::span<float> output);
  std::span<const float> run(Block& block, std::span<const float> input);

  std::vector<Block> blocks_;
  nn::Linear head_mix_;
  std::array<nn::Mamba, 2> head_memories_;
  nn::Linear read_out_;

  nn::Floats shortcut_;
  nn::Floats image_;
  nn::Floats standardised_;
  nn::Floats scratch_;
  std::array<float, nn::kChannelStep> pulse_{};
};

}  // namespace samepulse::camera
