#include "core/nn/float_convolutions.hpp"

#include <algorithm>

namespace samepulse::nn {

FloatConvolutions::FloatConvolutions(const Model& model, std::span<const Layer> layers) {
  stages_.reserve(layers.size());
  for (const Layer& layer : layers) {
    const std::size_t taps = layer.kernel * layer.inputs;
    stages_.push_back({Linear(model, layer.name, taps, Activation::relu), std::vector<float>(taps),
                       layer.stride * layer.inputs});
  }
}

bool FloatConvolutions::push(std::span<const float> step) {
  for (auto& [linear, window, hop, filled] : stages_) {
    // GCC 12's ranges::copy would go a float at a time.
    std::copy(step.begin(), step.end(), &window[filled]);
    filled += step.size();
    if (filled < window.size()) return false;
    step = linear.run(window);
    std::copy(window.data() + hop, window.data() + window.size(), window.data());
    filled -= hop;
  }
  output_ = step;
  return true;
}

void FloatConvolutions::reset() {
  for (Stage& stage : stages_) {
    std::ranges::fill(stage.window, 0.0F);
    stage.filled = 0;
    stage.linear.wipe();
  }
}

}  // namespace samepulse::nn
