#include "core/nn/convolutions.hpp"

#include "core/nn/fixed_convolutions.hpp"
#include "core/nn/float_convolutions.hpp"
#include "core/refuse.hpp"

namespace samepulse::nn {

Convolutions::Layer Convolutions::layer_of(const Model& model, const TensorName& name,
                                           std::size_t inputs, std::size_t stride) {
  const TensorName weights = name + ".weight";
  const auto shape = model.shape(weights, 3);
  if (shape[1] != inputs) refuse_tensor(weights, "has the wrong inputs");
  if (shape[0] < stride) refuse_tensor(weights, "is shorter than its stride");
  return {name, shape[0], stride, inputs, shape[2]};
}

std::size_t Convolutions::reach(std::span<const Layer> layers, std::size_t outputs) {
  for (std::size_t i = layers.size(); i-- > 0;)
    outputs = (outputs - 1) * layers[i].stride + layers[i].kernel;
  return outputs;
}

std::unique_ptr<Convolutions> Convolutions::make(const Model& model,
                                                 std::span<const Layer> layers) {
  if (model.is_quantised(layers.front().name + ".weight"))
    return std::make_unique<FixedConvolutions>(model, layers);
  return std::make_unique<FloatConvolutions>(model, layers);
}

}  // namespace samepulse::nn
