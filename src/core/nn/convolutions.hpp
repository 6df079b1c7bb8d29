#pragma once

#include <memory>
#include <string>

#include "core/nn/model.hpp"

namespace samepulse::nn {

/// A chain of 1-D convolutions with no padding, each with a ReLU, on a stream: each output is
/// computed once. The model must outlive it.
class Convolutions {
 public:
  struct Layer {
    /// Of its tensors. `NAME.weight` is stored as [kernel, in, out].
    std::string name;
    std::size_t kernel;
    std::size_t stride;
    std::size_t inputs;
    std::size_t outputs;
  };

  /// The layers `PREFIX0`, `PREFIX1` and so on, checked against their weights.
  static std::vector<Layer> layers_of(const Model& model, const std::string& prefix,
                                      std::size_t channels, std::span<const std::size_t> strides);
  /// The steps that go into so many outputs.
  static std::size_t reach(std::span<const Layer> layers, std::size_t outputs);
  /// In floats or in fixed point, as the weights are.
  static std::unique_ptr<Convolutions> make(const Model& model, std::span<const Layer> layers);

  virtual ~Convolutions() = default;

  /// Takes one step's channels, and gives the outputs that are ready, one after another. Every
  /// fourth output is ready at once, and the others may wait for it. They last until the next call.
  virtual std::span<const float> push(std::span<const float> step) = 0;
  /// Starts a new stream, and wipes the old one.
  virtual void reset() = 0;
};

}  // namespace samepulse::nn
