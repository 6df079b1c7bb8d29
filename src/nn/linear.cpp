#include "nn/linear.hpp"

#include <Eigen/Core>
#include <algorithm>

namespace samepulse::nn {
namespace {

/// Adds to `Width` outputs, whose sums stay in registers. `weight` has rows of `stride`.
template <int Width>
void accumulate(std::span<const float> input, const float* weight, std::size_t stride,
                float* output) {
  using Block = Eigen::Array<float, Width, 1>;
  Eigen::Map<Block> result(output);
  Block sum = result;
  for (const float value : input) {
    sum += value * Eigen::Map<const Block>(weight);
    weight += stride;
  }
  result = sum;
}

}  // namespace

Linear::Linear(const Model& model, const std::string& name, std::size_t inputs,
               Activation activation)
    : bias_(model.tensor(name + ".bias", 1).values),
      weight_(model.values(name + ".weight", inputs * bias_.size())),
      activation_(activation),
      output_(bias_.size()) {}

std::span<const float> Linear::run(std::span<const float> input) {
  std::ranges::copy(bias_, output_.begin());
  const std::size_t size = output_.size();
  std::size_t done = 0;
  for (; done + 32 <= size; done += 32) accumulate<32>(input, &weight_[done], size, &output_[done]);
  for (; done + 16 <= size; done += 16) accumulate<16>(input, &weight_[done], size, &output_[done]);
  for (; done < size; ++done) accumulate<1>(input, &weight_[done], size, &output_[done]);
  if (activation_ == Activation::relu) {
    for (float& value : output_) value = std::max(value, 0.0F);
  }
  return output_;
}

void Linear::wipe() {
  std::ranges::fill(output_, 0.0F);
}

}  // namespace samepulse::nn
