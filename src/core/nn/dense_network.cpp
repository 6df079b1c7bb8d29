#include "core/nn/dense_network.hpp"

#include <algorithm>

#include "core/nn/products.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::nn {

DenseNetwork::DenseNetwork(const Model& model, const std::string& prefix, std::size_t inputs) {
  const auto name = [&](const char* part) {
    return prefix + "." + std::to_string(layers_.size()) + "." + part;
  };
  while (layers_.empty() || model.find(name("bias")) != nullptr) {
    const auto bias = model.tensor(name("bias"), 1).values;
    const auto weight = model.values(name("weight"), bias.size() * inputs);
    const std::size_t padded = (bias.size() + kProductStep - 1) / kProductStep * kProductStep;
    Layer layer{bias.size(), std::vector<float>(inputs * padded), std::vector<float>(padded),
                std::vector<float>(padded)};
    std::ranges::copy(bias, layer.bias.begin());
    for (std::size_t i = 0; i < weight.size(); ++i) {
      layer.weight[i % inputs * padded + i / inputs] = weight[i];
    }
    layers_.push_back(std::move(layer));
    inputs = bias.size();
  }
}

std::span<const float> DenseNetwork::run(std::span<const float> input) {
  for (Layer& layer : layers_) {
    add_products(input, layer.weight, layer.bias, kLeak, layer.output);
    input = std::span(layer.output).first(layer.units);
  }
  return input;
}

void DenseNetwork::wipe() {
  for (Layer& layer : layers_) signal::wipe(layer.output);
}

}  // namespace samepulse::nn
