#pragma once

#include "train/guard_waves.hpp"

namespace samepulse::lab {

/// What the default guard's encoder learns from: pairs of sets of windows from one wave, up to 40
/// minutes apart. They come in groups of people from one manifest who look alike and share a
/// disguise, or telling sensors and disguises apart would be most of the task. Each window gets
/// noise and motion of its own.
class BatchMaker {
 public:
  static constexpr std::size_t kPairs = 32;

  BatchMaker(std::vector<const Wave*> waves, std::uint64_t seed);

  EncoderBatch next();
  /// Takes the embedding of each pair of the last batch, to know who looks alike.
  void note(std::span<const float> embeddings);

 private:
  void pick_group();
  void append_set(const Wave& wave, double middle, Disguise disguise, std::vector<float>& rows);
  std::span<const float> some_noise();
  void disturb(std::vector<float>& window);

  WavePicker picker_;
  sim::Draws draws_;
  std::vector<std::vector<float>> noises_;
  /// For each wave, the direction of its latest embeddings, or 0.
  std::vector<guard::Embedding> looks_;
  /// The last batch's waves.
  std::vector<std::size_t> picked_;
};

}  // namespace samepulse::lab
