#pragma once

#include "ppgtransid/backbone.hpp"
// This needs the above first.
#include <torch/nn/modules/rnn.h>

namespace samepulse::ppgtransid {

/// Two layers of LSTM. The representation is the last step's output.
class LstmBackbone final : public Backbone {
 public:
  LstmBackbone(std::int64_t channels, std::int64_t units)
      : lstm_(register_module(
            "lstm", torch::nn::LSTM(torch::nn::LSTMOptions(channels, units).num_layers(2)))) {}

  torch::Tensor embed(torch::Tensor values) override {
    return std::get<0>(lstm_(values.permute({2, 0, 1}).contiguous())).select(0, -1);
  }
  [[nodiscard]] std::int64_t outputs() const override { return lstm_->options.hidden_size(); }

 private:
  torch::nn::LSTM lstm_;
};

}  // namespace samepulse::ppgtransid
