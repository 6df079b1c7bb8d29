#pragma once

#include "ppgtransid/backbone.hpp"

namespace samepulse::ppgtransid {

/// ResNet18 (He et al., 2016) in one dimension. The standard one has a `width` of 64.
class ResNetBackbone final : public Backbone {
 public:
  ResNetBackbone(std::int64_t channels, std::int64_t width)
      : stem_(add_layer<NormalisedConvolution>(*this, channels, width, 7, 2)) {
    std::int64_t inputs = width;
    for (const std::int64_t factor : {1, 1, 2, 2, 4, 4, 8, 8}) {
      blocks_.push_back(add_layer<Block>(*this, inputs, factor * width));
      inputs = factor * width;
    }
    output_ = add_layer<torch::nn::LinearImpl>(*this, inputs, kOutputs);
  }

  torch::Tensor embed(torch::Tensor values) override {
    values = torch::max_pool1d(stem_->forward(values).relu(), 3, 2, 1);
    for (const auto& block : blocks_) values = block->forward(values);
    return output_->forward(values.mean(2));
  }
  [[nodiscard]] std::int64_t outputs() const override { return kOutputs; }

 private:
  static constexpr std::int64_t kOutputs = 64;

  /// One that widens also halves the length.
  struct Block : torch::nn::Module {
    Block(std::int64_t inputs, std::int64_t width)
        : first(add_layer<NormalisedConvolution>(*this, inputs, width, 3, width / inputs)),
          second(add_layer<NormalisedConvolution>(*this, width, width, 3)) {
      if (width != inputs) shortcut = add_layer<NormalisedConvolution>(*this, inputs, width, 1, 2);
    }

    torch::Tensor forward(const torch::Tensor& values) {
      const auto change = second->forward(first->forward(values).relu());
      return (change + (shortcut ? shortcut->forward(values) : values)).relu();
    }

    std::shared_ptr<NormalisedConvolution> first;
    std::shared_ptr<NormalisedConvolution> second;
    std::shared_ptr<NormalisedConvolution> shortcut;
  };

  std::shared_ptr<NormalisedConvolution> stem_;
  std::vector<std::shared_ptr<Block>> blocks_;
  std::shared_ptr<torch::nn::LinearImpl> output_;
};

}  // namespace samepulse::ppgtransid
