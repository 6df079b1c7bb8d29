#pragma once

#include <functional>
#include <memory>

#include "core/nn/model.hpp"
#include "core/nn/tensor_name.hpp"

namespace samepulse::nn {

/// A chain of 1-D convolutions with no padding, each with a ReLU, on a stream: each output is
/// computed once. The model must outlive it.
class Convolutions {
 public:
  struct Layer {
    /// Of its tensors. `NAME.weight` is stored as [kernel, in, out].
    TensorName name = "";
    std::size_t kernel = 0;
    std::size_t stride = 0;
    std::size_t inputs = 0;
    std::size_t outputs = 0;
  };

  /// Checks it against its weights.
  static Layer layer_of(const Model& model, const TensorName& name, std::size_t inputs,
                        std::size_t stride);
  /// The steps that go into so many outputs.
  static std::size_t reach(std::span<const Layer> layers, std::size_t outputs);
  /// In floats or in fixed point, as the weights are.
  static std::unique_ptr<Convolutions> make(const Model& model, std::span<const Layer> layers);

  virtual ~Convolutions() = default;

  /// Takes one step's channels, and returns whether `take_outputs` is due. Every fourth output is
  /// due at once, and the others may wait for it.
  virtual bool push(std::span<const float> step) = 0;
  /// Gives each that is ready, in turn.
  using Sink = std::function<void(std::span<const float>)>;
  virtual void take_outputs(const Sink& sink) = 0;
  /// Starts a new stream, and wipes the old one.
  virtual void reset() = 0;
};

}  // namespace samepulse::nn
