#include "core/nn/fixed_convolutions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/refuse.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::nn {
namespace {

/// Of a layer's input and output in one batch, which lie on the stack.
constexpr std::size_t kMostValues = 1280;
/// Of the last layer.
constexpr std::size_t kMostOutputs = 96;

/// Not inlined, so that its floats take no stack during the products.
[[gnu::noinline]] void give(const std::int16_t* values, std::size_t outputs,
                            const Convolutions::Sink& sink) {
  std::array<float, kMostOutputs> output;
  for (std::size_t step = 0; step < kFixedSteps; ++step) {
    for (std::size_t i = 0; i < outputs; ++i)
      output[i] = static_cast<float>(*values++) * (1 / kFixedUnit);
    sink(std::span(output).first(outputs));
  }
}

}  // namespace

FixedConvolutions::FixedConvolutions(const Model& model, std::span<const Layer> layers)
    : first_reach_(reach(layers, kFixedSteps) * layers.front().inputs) {
  std::size_t steps = kFixedSteps;
  for (const Layer& layer : layers) steps *= layer.stride;
  input_.resize(steps * layers.front().inputs);
  stages_.reserve(layers.size());
  std::size_t values_before = 0;
  for (const auto& [name, kernel, stride, inputs, outputs] : layers) {
    const std::size_t taps = kernel * inputs;
    const std::size_t kept = taps - stride * inputs;
    const bool is_last = stages_.size() + 1 == layers.size();
    steps /= stride;
    const std::size_t values = kept + steps * stride * inputs;
    if (taps % 2 != 0 || taps > kMostFixedTaps || outputs % kFixedOutputs != 0 ||
        std::exchange(values_before, values) + values > kMostValues ||
        (is_last && (values + steps * outputs > kMostValues || outputs > kMostOutputs)))
      refuse_tensor(name + ".weight", "has a shape that 8-bit weights can't have");
    stages_.push_back({{model.bytes(name + ".weight", taps * outputs),
                        model.values(name + ".output_scale", outputs),
                        model.values(name + ".bias", outputs), stride * inputs},
                       steps,
                       std::vector<std::int16_t>(kept)});
  }
  reset();
}

bool FixedConvolutions::push(std::span<const float> step) {
  for (const float value : step) {
    const float rounded = value * kFixedUnit + std::copysign(0.5F, value);
    // In this order, NaN gives a number too.
    input_[filled_++] =
        static_cast<std::int16_t>(std::max(-kFixedMost, std::min(kFixedMost, rounded)));
  }
  return filled_ == input_.size();
}

void FixedConvolutions::take_outputs(const Sink& sink) {
  // Inputs and outputs take turns at its two ends.
  std::array<std::int16_t, kMostValues> room;
  std::int16_t* input = room.data();
  std::copy(input_.begin(), input_.end(), input + stages_.front().kept.size());
  filled_ = 0;
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    auto& [layer, steps, kept] = stages_[i];
    std::copy(kept.begin(), kept.end(), input);
    std::copy_n(input + steps * layer.hop, kept.size(), kept.begin());
    const std::size_t next_kept = i + 1 < stages_.size() ? stages_[i + 1].kept.size() : 0;
    std::int16_t* const output =
        i % 2 == 1 ? room.data() : &room[kMostValues - next_kept - steps * layer.bias.size()];
    convolve(layer, input, steps, output + next_kept);
    input = output;
  }
  awaited_ -= std::min(awaited_, input_.size());
  if (awaited_ == 0) give(input, stages_.back().layer.bias.size(), sink);
}

/// Zeros fill the first batch up, so that the first whole outputs end one.
void FixedConvolutions::reset() {
  for (Stage& stage : stages_) signal::wipe(stage.kept);
  signal::wipe(input_);
  filled_ = (input_.size() - first_reach_ % input_.size()) % input_.size();
  awaited_ = filled_ + first_reach_;
}

}  // namespace samepulse::nn
