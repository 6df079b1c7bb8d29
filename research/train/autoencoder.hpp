#pragma once

#include <span>

#include "train/stopping.hpp"
#include "train/trainer.hpp"

/// PulseOblivion's autoencoder (its section IV-B1) on libtorch, which stays out of this header.
namespace samepulse::lab {

/// Training ends after this many epochs without a better validation error.
inline constexpr std::size_t kAutoencoderPatience = 25;

/// What one autoencoder learns from: beats, one a row. Neither side may be empty.
struct AutoencoderTask {
  std::vector<float> training;
  std::vector<float> validation;
  std::uint64_t seed = 0;
};

/// As it was after the epoch that did best on the validation beats.
struct TrainedEncoder {
  Fit fit;
  /// For `nn::DenseNetwork`, under the prefix "encoder".
  models::Arrays arrays;
  /// Of the validation beats, as libtorch computes them.
  std::vector<float> embeddings;
};

/// Trains an autoencoder for each task, on beats of `width` values. They share their operations
/// and nothing else, so each ends as it would alone. A GPU takes little longer for 50 than for one;
/// a processor does better with one for each thread. The seed of `settings` is unused.
std::vector<TrainedEncoder> train_autoencoders(std::span<const AutoencoderTask> tasks,
                                               std::size_t width, const TrainSettings& settings,
                                               const std::string& device = "cpu");

}  // namespace samepulse::lab
