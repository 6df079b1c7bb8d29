#pragma once

#include <ATen/core/ivalue.h>  // Clang needs this before the headers that only declare IValue.
#include <torch/nn/modules/batchnorm.h>
#include <torch/nn/modules/conv.h>
#include <torch/nn/modules/linear.h>

#include "train/tensors.hpp"

/// The backbones are headers, so that libtorch's are compiled once for all, in siamese.cpp.
namespace samepulse::ppgtransid {

/// The half of a Siamese network that both windows share.
struct Backbone : torch::nn::Module {
  /// From windows × channels × samples to windows × `outputs()`.
  virtual torch::Tensor embed(torch::Tensor values) = 0;
  [[nodiscard]] virtual std::int64_t outputs() const = 0;
};

/// With an odd kernel and a stride of 1, it keeps the length.
inline torch::nn::Conv1d convolution(std::int64_t inputs, std::int64_t outputs, std::int64_t kernel,
                                     std::int64_t stride = 1) {
  return torch::nn::Conv1d(torch::nn::Conv1dOptions(inputs, outputs, kernel)
                               .stride(stride)
                               .padding(kernel / 2)
                               .bias(false));
}

/// A convolution, then batch normalisation.
struct NormalisedConvolution : torch::nn::Module {
  NormalisedConvolution(std::int64_t inputs, std::int64_t outputs, std::int64_t kernel,
                        std::int64_t stride = 1)
      : filter(register_module("filter", convolution(inputs, outputs, kernel, stride))),
        norm(register_module("norm", torch::nn::BatchNorm1d(outputs))) {}

  torch::Tensor forward(const torch::Tensor& values) { return norm(filter(values)); }

  torch::nn::Conv1d filter;
  torch::nn::BatchNorm1d norm;
};

/// Makes a layer, and registers it with its parent under the next free name.
template <typename Layer, typename... Sizes>
std::shared_ptr<Layer> add_layer(torch::nn::Module& parent, Sizes... sizes) {
  return parent.register_module("layer" + std::to_string(parent.children().size()),
                                std::make_shared<Layer>(sizes...));
}

}  // namespace samepulse::ppgtransid
