#include "core/nn/linear.hpp"

#include <algorithm>

#include "core/nn/products.hpp"

namespace samepulse::nn {

Linear::Linear(const Model& model, const std::string& name, std::size_t inputs,
               Activation activation)
    : bias_(model.tensor(name + ".bias", 1).values),
      weight_(model.values(name + ".weight", inputs * bias_.size())),
      activation_(activation),
      output_(bias_.size()) {}

std::span<const float> Linear::run(std::span<const float> input) {
  add_products(input, weight_, bias_, activation_ == Activation::relu ? 0 : 1, output_);
  return output_;
}

void Linear::wipe() {
  std::ranges::fill(output_, 0.0F);
}

}  // namespace samepulse::nn
