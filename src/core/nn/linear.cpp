#include "core/nn/linear.hpp"

#include <algorithm>

#include "core/nn/products.hpp"
#include "core/signal/wipe.hpp"

namespace samepulse::nn {

Linear::Linear(const Model& model, const TensorName& name, std::size_t inputs,
               Activation activation)
    : inputs_(inputs),
      outputs_(model.tensor(name + ".bias", 1).values.size()),
      activation_(activation),
      bias_(model.values(name + ".bias", outputs_)),
      output_(outputs_) {
  if (model.is_quantised(name + ".weight")) {
    bytes_ = model.bytes(name + ".weight", inputs * outputs_);
    weights_ = model.values(name + ".input_scale", inputs);
  } else {
    weights_ = model.values(name + ".weight", inputs * outputs_);
  }
}

Linear::Linear(std::span<const float> weights, std::span<const float> bias, std::size_t inputs,
               Activation activation)
    : inputs_(inputs),
      outputs_(weights.size() / inputs),
      activation_(activation),
      copy_((1 + inputs) * padded(outputs_)),
      output_(padded(outputs_)) {
  std::ranges::copy(bias, copy_.begin());
  for (std::size_t i = 0; i < inputs; ++i)
    std::ranges::copy(weights.subspan(i * outputs_, outputs_), &copy_[(1 + i) * stride()]);
}

std::span<const float> Linear::run(std::span<const float> input) {
  const float leak = activation_ == Activation::relu ? 0 : 1;
  if (bytes_.empty()) {
    add_products(input, weights(), bias(), leak, output_);
  } else {
    add_products(input, bytes_, weights_, bias_, leak, output_);
  }
  return std::span(output_).first(outputs_);
}

void Linear::wipe() {
  signal::wipe(output_);
}

}  // namespace samepulse::nn
