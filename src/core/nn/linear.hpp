#pragma once

#include <string>
#include <vector>

#include "core/nn/model.hpp"

namespace samepulse::nn {

enum class Activation { none, relu };

/// One fully connected layer: `NAME.weight`, stored as [in, out], and `NAME.bias`. The model must
/// outlive it.
class Linear {
 public:
  Linear(const Model& model, const std::string& name, std::size_t inputs, Activation activation);

  [[nodiscard]] std::size_t outputs() const { return output_.size(); }

  /// The result is valid until the next call.
  std::span<const float> run(std::span<const float> input);
  void wipe();

 private:
  std::span<const float> bias_;
  std::span<const float> weight_;
  Activation activation_;
  std::vector<float> output_;
};

}  // namespace samepulse::nn
