#pragma once

#include <vector>

#include "core/nn/model.hpp"
#include "core/nn/tensor_name.hpp"

namespace samepulse::nn {

/// Fully connected layers, each followed by a leaky ReLU. Layer i is `PREFIX.i.weight`, stored as
/// [out, in], and `PREFIX.i.bias`, with any batch normalisation folded in. The weights are used
/// where they lie, so the model must outlive it.
class DenseNetwork {
 public:
  static constexpr float kLeak = 0.01F;

  DenseNetwork(const Model& model, const TensorName& prefix, std::size_t inputs);

  [[nodiscard]] std::size_t outputs() const { return layers_.back().bias.size(); }

  /// The result is valid until the next call.
  std::span<const float> run(std::span<const float> input);

  void wipe();

 private:
  struct Layer {
    std::span<const float> weights;
    std::span<const float> bias;
  };

  std::vector<Layer> layers_;
  /// Of each layer in turn.
  std::vector<float> outputs_;
};

}  // namespace samepulse::nn
