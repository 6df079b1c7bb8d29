#pragma once

#include "core/nn/dense_network.hpp"

namespace samepulse::match {

/// A small network from features to log odds. Its tensors are `PREFIXhidden.*` and `PREFIXscore.*`.
/// The model must outlive it.
class Scorer {
 public:
  Scorer(const nn::Model& model, const nn::TensorName& prefix, std::size_t features);

  [[nodiscard]] static bool is_in(const nn::Model& model, const nn::TensorName& prefix) {
    return model.find(prefix + "score.bias") != nullptr;
  }

  /// NaN on an overflow, which so passes no test.
  double log_odds(std::span<const float> features);

  void wipe() { hidden_.wipe(); }

 private:
  nn::DenseNetwork hidden_;
  std::span<const float> weights_;
  float bias_;
};

}  // namespace samepulse::match
