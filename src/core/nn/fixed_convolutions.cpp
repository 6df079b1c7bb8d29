#include "core/nn/fixed_convolutions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/refuse.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::nn {
namespace {

/// Of one layer's input or output in a batch. Two such lie on the stack.
constexpr std::size_t kMostValues = 704;

}  // namespace

FixedConvolutions::FixedConvolutions(const Model& model, std::span<const Layer> layers)
    : first_reach_(reach(layers, kFixedSteps) * layers.front().inputs) {
  std::size_t steps = kFixedSteps;
  for (const Layer& layer : layers) steps *= layer.stride;
  input_.resize(steps * layers.front().inputs);
  stages_.reserve(layers.size());
  for (const auto& [name, kernel, stride, inputs, outputs] : layers) {
    const std::size_t taps = kernel * inputs;
    const std::size_t kept = taps - stride * inputs;
    if (taps % 2 != 0 || taps > kMostFixedTaps || outputs % kFixedOutputs != 0 ||
        std::max(kept + steps * inputs, steps / stride * outputs) > kMostValues)
      refuse("the model's layer '" + name + "' has a shape that 8-bit weights can't have");
    steps /= stride;
    stages_.push_back({{model.bytes(name + ".weight", taps * outputs),
                        model.values(name + ".output_scale", outputs),
                        model.values(name + ".bias", outputs), stride * inputs},
                       steps,
                       std::vector<std::int16_t>(kept)});
  }
  output_.resize(kFixedSteps * layers.back().outputs);
  reset();
}

std::span<const float> FixedConvolutions::push(std::span<const float> step) {
  for (const float value : step) {
    const float rounded = value * kFixedUnit + std::copysign(0.5F, value);
    // In this order, NaN gives a number too.
    input_[filled_++] =
        static_cast<std::int16_t>(std::max(-kFixedMost, std::min(kFixedMost, rounded)));
  }
  if (filled_ < input_.size()) return {};
  filled_ = 0;
  run_batch();
  awaited_ -= std::min(awaited_, input_.size());
  return std::span(output_).first(awaited_ == 0 ? output_.size() : 0);
}

void FixedConvolutions::run_batch() {
  std::array<std::array<std::int16_t, kMostValues>, 2> room;
  std::int16_t* input = room[0].data();
  std::int16_t* output = room[1].data();
  std::copy(input_.begin(), input_.end(), input + stages_.front().kept.size());
  for (std::size_t i = 0; i < stages_.size(); ++i, std::swap(input, output)) {
    auto& [layer, steps, kept] = stages_[i];
    std::copy(kept.begin(), kept.end(), input);
    std::copy_n(input + steps * layer.hop, kept.size(), kept.begin());
    convolve(layer, input, steps,
             output + (i + 1 < stages_.size() ? stages_[i + 1].kept.size() : 0));
  }
  std::transform(input, input + output_.size(), output_.begin(),
                 [](std::int16_t value) { return static_cast<float>(value) * (1 / kFixedUnit); });
}

/// Zeros fill the first batch up, so that the first whole outputs end one.
void FixedConvolutions::reset() {
  for (Stage& stage : stages_) signal::wipe(stage.kept);
  signal::wipe(input_, output_);
  filled_ = (input_.size() - first_reach_ % input_.size()) % input_.size();
  awaited_ = filled_ + first_reach_;
}

}  // namespace samepulse::nn
