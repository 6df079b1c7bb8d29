#include "pulseoblivion/grad_cam.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/nn/dense_network.hpp"

namespace samepulse::pulseoblivion {
namespace {

struct Layer {
  std::span<const float> weight;
  /// Of each unit's leaky ReLU, at this beat.
  std::vector<float> slopes;
};

std::vector<Layer> run_forward(const nn::Model& model, std::span<const float> beat) {
  std::vector<Layer> layers;
  std::vector<float> input(beat.begin(), beat.end());
  while (const nn::Tensor* bias = model.find(fmt::format("encoder.{}.bias", layers.size()))) {
    std::vector<float> output(bias->values.begin(), bias->values.end());
    Layer layer{
        model.values(fmt::format("encoder.{}.weight", layers.size()), output.size() * input.size()),
        {}};
    for (std::size_t unit = 0; unit < output.size(); ++unit) {
      output[unit] = std::transform_reduce(input.begin(), input.end(),
                                           &layer.weight[unit * input.size()], output[unit]);
      output[unit] *= layer.slopes.emplace_back(output[unit] > 0 ? 1 : nn::DenseNetwork::kLeak);
    }
    layers.push_back(std::move(layer));
    input = std::move(output);
  }
  return layers;
}

std::vector<float> run_backward(const Layer& layer, const std::vector<float>& gradient) {
  std::vector<float> before(layer.weight.size() / gradient.size());
  for (std::size_t unit = 0; unit < gradient.size(); ++unit) {
    const float through = gradient[unit] * layer.slopes[unit];
    for (std::size_t i = 0; i < before.size(); ++i)
      before[i] += through * layer.weight[unit * before.size() + i];
  }
  return before;
}

}  // namespace

std::vector<double> grad_cam(const nn::Model& model, std::span<const float> beat) {
  const std::vector<Layer> layers = run_forward(model, beat);
  std::vector<double> heat(beat.size());
  for (std::size_t unit = 0; unit < layers.back().slopes.size(); ++unit) {
    std::vector<float> gradient(layers.back().slopes.size());
    gradient[unit] = 1;
    for (std::size_t i = layers.size(); i-- > 0;) gradient = run_backward(layers[i], gradient);
    for (std::size_t i = 0; i < heat.size(); ++i) heat[i] += std::max(0.0F, gradient[i] * beat[i]);
  }
  return heat;
}

}  // namespace samepulse::pulseoblivion
