#include "core/nn/dense_network.hpp"

namespace samepulse::nn {

DenseNetwork::DenseNetwork(const Model& model, const std::string& prefix, std::size_t inputs) {
  const auto name = [&](const char* part) {
    return prefix + "." + std::to_string(layers_.size()) + "." + part;
  };
  while (layers_.empty() || model.find(name("bias")) != nullptr) {
    const auto bias = model.tensor(name("bias"), 1).values;
    const auto weight = model.values(name("weight"), bias.size() * inputs);
    std::vector<float> transposed(weight.size());
    for (std::size_t i = 0; i < weight.size(); ++i)
      transposed[i % inputs * bias.size() + i / inputs] = weight[i];
    layers_.emplace_back(transposed, bias, inputs, Activation::leaky_relu);
    inputs = bias.size();
  }
}

std::span<const float> DenseNetwork::run(std::span<const float> input) {
  for (Linear& layer : layers_) input = layer.run(input);
  return input;
}

void DenseNetwork::wipe() {
  for (Linear& layer : layers_) layer.wipe();
}

}  // namespace samepulse::nn
