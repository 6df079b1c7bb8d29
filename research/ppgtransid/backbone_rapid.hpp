#pragma once

#include "ppgtransid/backbone.hpp"

namespace samepulse::ppgtransid {

/// An approximation of RAPID, from PPGTransID's few words on it: 18 InceptionTime blocks (Fawaz et
/// al., 2020) with attention, kernels up to 9, and 128 outputs. Our choices are the kernels of 9, 5
/// and 3, squeeze-and-excitation as the attention, and halving the length after every third block.
/// With 32 `filters` it is about as large as the paper's.
class RapidBackbone final : public Backbone {
 public:
  RapidBackbone(std::int64_t channels, std::int64_t filters)
      : first_shortcut_(add_layer<NormalisedConvolution>(*this, channels, kBranches * filters, 1)) {
    for (std::size_t i = 0; i < kBlocks; ++i)
      blocks_.push_back(add_layer<Block>(*this, i == 0 ? channels : kBranches * filters, filters));
    output_ = add_layer<torch::nn::LinearImpl>(*this, kBranches * filters, kOutputs);
  }

  torch::Tensor embed(torch::Tensor values) override {
    torch::Tensor shortcut = first_shortcut_->forward(values);
    for (std::size_t i = 1; i <= kBlocks; ++i) {
      values = blocks_[i - 1]->forward(values);
      if (i % kBlocksPerShortcut != 0) continue;
      shortcut = values = torch::avg_pool1d((values + shortcut).relu(), 2, 2, 0, true);
    }
    return output_->forward(values.mean(2));
  }
  [[nodiscard]] std::int64_t outputs() const override { return kOutputs; }

 private:
  static constexpr std::size_t kBlocks = 18;
  static constexpr std::size_t kBlocksPerShortcut = 3;
  static constexpr std::int64_t kBranches = 4;
  static constexpr std::int64_t kOutputs = 128;

  struct Block : torch::nn::Module {
    Block(std::int64_t inputs, std::int64_t filters)
        : bottleneck(register_module("bottleneck", convolution(inputs, filters, 1))),
          after_pool(register_module("after_pool", convolution(inputs, filters, 1))),
          norm(register_module("norm", torch::nn::BatchNorm1d(kBranches * filters))),
          squeeze(register_module("squeeze", torch::nn::Linear(kBranches * filters, filters))),
          excite(register_module("excite", torch::nn::Linear(filters, kBranches * filters))) {
      for (const std::int64_t size : {9, 5, 3}) {
        kernels.emplace_back(
            register_module("kernel" + std::to_string(size), convolution(filters, filters, size)));
      }
    }

    torch::Tensor forward(const torch::Tensor& values) {
      const auto narrow = bottleneck(values);
      std::vector branches{after_pool(torch::max_pool1d(values, 3, 1, 1))};
      for (auto& kernel : kernels) branches.push_back(kernel(narrow));
      const auto joined = norm(torch::cat(branches, 1)).relu();
      return joined * excite(squeeze(joined.mean(2)).relu()).sigmoid().unsqueeze(2);
    }

    torch::nn::Conv1d bottleneck;
    torch::nn::Conv1d after_pool;
    torch::nn::BatchNorm1d norm;
    torch::nn::Linear squeeze;
    torch::nn::Linear excite;
    std::vector<torch::nn::Conv1d> kernels;
  };

  std::shared_ptr<NormalisedConvolution> first_shortcut_;
  std::vector<std::shared_ptr<Block>> blocks_;
  std::shared_ptr<torch::nn::LinearImpl> output_;
};

}  // namespace samepulse::ppgtransid
