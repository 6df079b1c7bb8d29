#pragma once

#include <vector>

#include "core/nn/floats.hpp"
#include "core/nn/model.hpp"
#include "core/nn/tensor_name.hpp"

namespace samepulse::nn {

/// Only the vision kernels have tanh.
enum class Activation { none, relu, tanh };

/// One fully connected layer: x·W + b, and an activation.
class Linear {
 public:
  /// Uses `NAME.weight`, stored as [in, out], and `NAME.bias` where they lie, so it takes little
  /// memory. 8-bit weights have a `NAME.input_scale` for each row. The model must outlive it.
  Linear(const Model& model, const TensorName& name, std::size_t inputs, Activation activation);
  /// Copies `weights`, as [in, out], into padded rows. `bias` may be empty.
  Linear(std::span<const float> weights, std::span<const float> bias, std::size_t inputs,
         Activation activation = Activation::none);

  [[nodiscard]] std::size_t inputs() const { return inputs_; }
  [[nodiscard]] std::size_t outputs() const { return outputs_; }
  /// The length of a row of weights, with any padding.
  [[nodiscard]] std::size_t stride() const { return output_.size(); }
  [[nodiscard]] Activation activation() const { return activation_; }
  [[nodiscard]] std::span<const float> weights() const {
    return copy_.empty() ? weights_ : std::span(copy_).subspan(stride());
  }
  [[nodiscard]] std::span<const float> bias() const {
    return copy_.empty() ? bias_ : std::span(copy_).first(stride());
  }

  /// The result is the same on every processor, and is valid until the next call.
  std::span<const float> run(std::span<const float> input);
  void wipe();

 private:
  std::size_t inputs_;
  std::size_t outputs_;
  Activation activation_;
  std::span<const float> bias_;
  /// With `bytes_`, the scales of their rows.
  std::span<const float> weights_;
  std::span<const std::int8_t> bytes_;
  /// In place of those: the bias, and then the weights.
  Floats copy_;
  std::vector<float> output_;
};

}  // namespace samepulse::nn
