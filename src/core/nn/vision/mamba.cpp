#include "core/nn/vision/mamba.hpp"

#include <algorithm>
#include <cmath>

#include "core/nn/vision/kernels.hpp"

namespace samepulse::nn {
namespace {

std::vector<float> copy_of(std::span<const float> values) {
  return {values.begin(), values.end()};
}

float softplus(float x) {
  return std::max(x, 0.0F) + std::log1p(std::exp(-std::abs(x)));
}

}  // namespace

Mamba::Mamba(const Model& model, const std::string& prefix, std::size_t width)
    : channels_(2 * width),
      heads_(channels_ / kHeadChannels),
      mixed_count_(channels_ + 2 * kStateSize),
      expand_(model.shaped(prefix + "W_in", {width, channels_ + mixed_count_ + heads_}), {}, width),
      contract_(model.shaped(prefix + "W_out", {channels_, width}), {}, channels_),
      taps_(copy_of(model.shaped(prefix + "conv_w", {mixed_count_, 1, kTaps}))),
      tap_bias_(copy_of(model.shaped(prefix + "conv_b", {1, 1, mixed_count_}))),
      log_decay_rates_(copy_of(model.shaped(prefix + "Alog", {heads_}))),
      step_bias_(copy_of(model.shaped(prefix + "delta_bias", {heads_}))),
      direct_gains_(copy_of(model.shaped(prefix + "D", {heads_, 1}))),
      norm_gains_(copy_of(model.shaped(prefix + "norm_w", {channels_}))),
      recent_(mixed_count_ * (kTaps - 1)),
      states_(channels_ * kStateSize),
      expanded_(expand_.stride()),
      mixed_(mixed_count_),
      gated_(channels_),
      output_(width) {}

void Mamba::reset() {
  std::ranges::fill(recent_, 0.0F);
  std::ranges::fill(states_, 0.0F);
}

void Mamba::mix_recent_inputs() {
  for (std::size_t i = 0; i < mixed_count_; ++i) {
    const float* taps = &taps_[i * kTaps];
    float* recent = &recent_[i * (kTaps - 1)];
    const float newest = expanded_[channels_ + i];
    mixed_[i] = tap_bias_[i] + taps[0] * recent[0] + taps[1] * recent[1] + taps[2] * recent[2] +
                taps[3] * newest;
    recent[0] = recent[1];
    recent[1] = recent[2];
    recent[2] = newest;
  }
  kernels::silu(mixed_);
}

std::span<const float> Mamba::step(std::span<const float> input) {
  kernels::multiply(expand_, input, expanded_);
  const std::span gates = std::span(expanded_).first(channels_);
  kernels::silu(gates);
  mix_recent_inputs();

  const std::span write = std::span(mixed_).subspan(channels_, kStateSize);
  const std::span read = std::span(mixed_).last(kStateSize);
  float power = 0;
  for (std::size_t head = 0; head < heads_; ++head) {
    const float step_size = softplus(expanded_[channels_ + mixed_count_ + head] + step_bias_[head]);
    const float decay = std::exp(-step_size * std::exp(log_decay_rates_[head]));
    for (std::size_t i = head * kHeadChannels; i < (head + 1) * kHeadChannels; ++i) {
      const std::span state = std::span(states_).subspan(i * kStateSize, kStateSize);
      const float recalled =
          kernels::update_state(state, decay, step_size * mixed_[i], write, read);
      gated_[i] = (recalled + direct_gains_[head] * mixed_[i]) * gates[i];
      power += gated_[i] * gated_[i];
    }
  }
  const float scale = 1 / std::sqrt(power / static_cast<float>(channels_) + 1e-5F);
  for (std::size_t i = 0; i < channels_; ++i) gated_[i] *= scale * norm_gains_[i];
  kernels::multiply(contract_, gated_, output_);
  return output_;
}

}  // namespace samepulse::nn
