#include "core/nn/convolution_stream.hpp"

#include <algorithm>

#include "core/refuse.hpp"

namespace samepulse::nn {
namespace {

/// Checked against the weights, before anything that large is allocated.
std::size_t window_size(const Model& model, const std::string& name, std::size_t channels) {
  const std::size_t kernel = model.tensor(name + ".weight", 3).shape[0];
  const std::size_t outputs = model.tensor(name + ".bias", 1).values.size();
  return model.values(name + ".weight", kernel * channels * outputs).size() / outputs;
}

}  // namespace

ConvolutionStream::ConvolutionStream(const Model& model, const std::string& name,
                                     std::size_t channels, std::size_t stride)
    : window_(window_size(model, name, channels)),
      hop_(stride * channels),
      linear_(model, name, window_.size(), Activation::relu) {
  if (hop_ == 0 || hop_ > window_.size())
    refuse("the model's layer '" + name + "' is shorter than its stride");
}

std::span<const float> ConvolutionStream::push(std::span<const float> step) {
  // GCC 12's ranges::copy would go a float at a time.
  std::copy(step.begin(), step.end(), &window_[filled_]);
  filled_ += step.size();
  if (filled_ < window_.size()) return {};
  const auto output = linear_.run(window_);
  std::copy(window_.data() + hop_, window_.data() + window_.size(), window_.data());
  filled_ -= hop_;
  return output;
}

void ConvolutionStream::reset() {
  std::ranges::fill(window_, 0.0F);
  filled_ = 0;
  linear_.wipe();
}

}  // namespace samepulse::nn
