#pragma once

#include "core/nn/linear.hpp"

namespace samepulse::nn {

/// A 1-D convolution with no padding, and a ReLU, on a stream: each output is computed once.
/// `NAME.weight` is stored as [kernel, in, out]. The model must outlive it.
class ConvolutionStream {
 public:
  ConvolutionStream(const Model& model, const std::string& name, std::size_t channels,
                    std::size_t stride);

  [[nodiscard]] std::size_t outputs() const { return linear_.outputs(); }

  /// Takes one step's channels. The result is empty unless they complete an output, and is valid
  /// until the next call.
  std::span<const float> push(std::span<const float> step);
  /// Starts a new stream, and wipes the old one.
  void reset();

 private:
  std::vector<float> window_;
  std::size_t filled_ = 0;
  /// Values that the window drops after each output.
  std::size_t hop_;
  Linear linear_;
};

}  // namespace samepulse::nn
