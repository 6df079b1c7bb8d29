#include "core/nn/convolutions.hpp"

#include "core/nn/fixed_convolutions.hpp"
#include "core/nn/float_convolutions.hpp"
#include "core/refuse.hpp"

namespace samepulse::nn {

std::vector<Convolutions::Layer> Convolutions::layers_of(const Model& model,
                                                         const std::string& prefix,
                                                         std::size_t channels,
                                                         std::span<const std::size_t> strides) {
  std::vector<Layer> layers;
  layers.reserve(strides.size());
  for (const std::size_t stride : strides) {
    const std::string name = prefix + std::to_string(layers.size());
    const auto shape = model.shape(name + ".weight", 3);
    if (shape[1] != channels) refuse("the model's layer '" + name + "' has the wrong inputs");
    if (shape[0] < stride) refuse("the model's layer '" + name + "' is shorter than its stride");
    layers.push_back({name, shape[0], stride, channels, shape[2]});
    channels = shape[2];
  }
  return layers;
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
