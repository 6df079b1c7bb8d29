#pragma once

#include "core/nn/convolutions.hpp"
#include "core/nn/fixed_products.hpp"

namespace samepulse::nn {

/// For 8-bit weights, which `NAME.output_scale` turns into real ones. Activations have 16 bits, in
/// steps of 1/256, which suits layers that were trained with batch normalisation. It works on four
/// outputs at a time, so that each weight is fetched for several products.
class FixedConvolutions final : public Convolutions {
 public:
  FixedConvolutions(const Model& model, std::span<const Layer> layers);

  bool push(std::span<const float> step) override;
  void take_outputs(const Sink& sink) override;
  void reset() override;

 private:
  struct Stage {
    FixedLayer layer;
    /// Of its output, in one batch.
    std::size_t steps;
    /// The end of its last batch's input, which the next one overlaps.
    std::vector<std::int16_t> kept;
  };

  std::vector<Stage> stages_;
  std::vector<std::int16_t> input_;
  /// Values that go into the first batch of whole outputs, and that are still to come for it.
  std::size_t first_reach_;
  std::size_t awaited_ = 0;
  std::size_t filled_ = 0;
};

}  // namespace samepulse::nn
