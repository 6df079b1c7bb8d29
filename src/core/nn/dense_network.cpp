#include "core/nn/dense_network.hpp"

#include <algorithm>

#include "core/signal/dots.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::nn {

DenseNetwork::DenseNetwork(const Model& model, const TensorName& prefix, std::size_t inputs) {
  const auto name = [&](const char* part) { return prefix + "." + layers_.size() + "." + part; };
  std::size_t units = 0;
  while (layers_.empty() || model.find(name("bias")) != nullptr) {
    const auto bias = model.tensor(name("bias"), 1).values;
    const auto weights = model.values(name("weight"), bias.size() * inputs);
    layers_.push_back({weights, bias});
    inputs = bias.size();
    units += inputs;
  }
  outputs_.resize(units);
}

std::span<const float> DenseNetwork::run(std::span<const float> input) {
  std::size_t first = 0;
  for (const auto& [weights, bias] : layers_) {
    const auto output = std::span(outputs_).subspan(first, bias.size());
    signal::dots(input, weights, weights.size() / bias.size(), output);
    for (std::size_t unit = 0; unit < output.size(); ++unit) {
      const float sum = output[unit] + bias[unit];
      output[unit] = std::max(sum, kLeak * sum);
    }
    input = output;
    first += output.size();
  }
  return input;
}

void DenseNetwork::wipe() {
  signal::wipe(outputs_);
}

}  // namespace samepulse::nn
