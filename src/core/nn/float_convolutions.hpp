#pragma once

#include "core/nn/convolutions.hpp"
#include "core/nn/linear.hpp"

namespace samepulse::nn {

/// For weights that are floats. It gives each output as soon as it can.
class FloatConvolutions final : public Convolutions {
 public:
  FloatConvolutions(const Model& model, std::span<const Layer> layers);

  bool push(std::span<const float> step) override;
  void take_outputs(const Sink& sink) override { sink(output_); }
  void reset() override;

 private:
  struct Stage {
    Linear linear;
    std::vector<float> window;
    /// Values that the window drops after each output.
    std::size_t hop;
    std::size_t filled = 0;
  };

  std::vector<Stage> stages_;
  std::span<const float> output_;
};

}  // namespace samepulse::nn
