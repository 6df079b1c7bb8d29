#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/nn/linear.hpp"

namespace samepulse::nn {

/// A Mamba-2 state-space layer (Dao and Gu, 2024), run one time step at a time.
class Mamba {
 public:
  /// Its tensors' names start with `prefix`. `width` is a multiple of `kChannelStep`.
  Mamba(const Model& model, const std::string& prefix, std::size_t width);

  /// Takes and gives `width` values. The result is valid until the next step.
  std::span<const float> step(std::span<const float> input);

  void reset();

 private:
  static constexpr std::size_t kStateSize = 128;
  static constexpr std::size_t kHeadChannels = 32;
  static constexpr std::size_t kTaps = 4;

  void mix_recent_inputs();

  std::size_t channels_;
  std::size_t heads_;
  /// The channels, and what is written to and read from their states.
  std::size_t mixed_count_;
  Linear expand_;
  Linear contract_;
  std::vector<float> taps_;
  std::vector<float> tap_bias_;
  std::vector<float> log_decay_rates_;
  std::vector<float> step_bias_;
  std::vector<float> direct_gains_;
  std::vector<float> norm_gains_;

  Floats recent_;
  Floats states_;
  Floats expanded_;
  Floats mixed_;
  Floats gated_;
  Floats output_;
};

}  // namespace samepulse::nn
