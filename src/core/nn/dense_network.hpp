#pragma once

#include <string>
#include <vector>

#include "core/nn/model.hpp"

namespace samepulse::nn {

/// Fully connected layers, each followed by a leaky ReLU. Layer i is `PREFIX.i.weight`, stored as
/// [out, in], and `PREFIX.i.bias`, with any batch normalisation folded in.
class DenseNetwork {
 public:
  static constexpr float kLeak = 0.01F;

  DenseNetwork(const Model& model, const std::string& prefix, std::size_t inputs);

  [[nodiscard]] std::size_t outputs() const { return layers_.back().units; }

  /// The result is valid until the next call.
  std::span<const float> run(std::span<const float> input);

  void wipe();

 private:
  struct Layer {
    std::size_t units;
    /// As [in, out], with the units padded to whole vectors.
    std::vector<float> weight;
    std::vector<float> bias;
    std::vector<float> output;
  };
  std::vector<Layer> layers_;
};

}  // namespace samepulse::nn
