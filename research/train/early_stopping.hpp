#pragma once

#include <ATen/core/ivalue.h>  // Clang needs this before the headers that only declare IValue.
#include <torch/nn/module.h>
#include <torch/utils.h>

#include <cmath>

#include "train/stopping.hpp"

namespace samepulse::lab {

/// Repeats `epoch` until `error` stops falling, and leaves the network with its best weights.
inline Fit train_to_best(torch::nn::Module& network, Stopping stopping,
                         const std::function<void()>& epoch, const std::function<double()>& error) {
  auto state = network.parameters();
  std::ranges::copy(network.buffers(), std::back_inserter(state));
  Fit best{0, HUGE_VAL};
  std::vector<torch::Tensor> best_state;
  for (std::size_t done = 0; done < stopping.last_epoch(best); ++done) {
    network.train();
    epoch();
    network.eval();
    const torch::NoGradGuard no_gradients;
    if (const double now = error(); now < best.validation_error) {
      best = {done + 1, now};
      best_state = state;
      for (auto& tensor : best_state) tensor = tensor.clone();
    }
  }
  if (best_state.empty()) throw std::runtime_error("training diverged");
  const torch::NoGradGuard no_gradients;
  for (std::size_t i = 0; i < state.size(); ++i) state[i].copy_(best_state[i]);
  return best;
}

}  // namespace samepulse::lab
