#pragma once

#include "core/nn/linear.hpp"

namespace samepulse::nn {

/// Fully connected layers, each followed by a leaky ReLU. Layer i is `PREFIX.i.weight`, stored as
/// [out, in], and `PREFIX.i.bias`, with any batch normalisation folded in.
class DenseNetwork {
 public:
  DenseNetwork(const Model& model, const std::string& prefix, std::size_t inputs);

  [[nodiscard]] std::size_t outputs() const { return layers_.back().outputs(); }

  /// The result is valid until the next call.
  std::span<const float> run(std::span<const float> input);

  void wipe();

 private:
  std::vector<Linear> layers_;
};

}  // namespace samepulse::nn
