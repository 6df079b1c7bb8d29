#pragma once

#include <memory>
#include <span>

#include "train/stopping.hpp"
#include "train/trainer.hpp"

namespace samepulse::lab {

/// PulseOblivion's autoencoder (its section IV-B1) on libtorch, which stays out of this header.
/// Beats are passed as rows of `width` values.
class Autoencoder {
 public:
  /// Training ends after this many epochs without a better validation error.
  static constexpr std::size_t kPatience = 25;

  using Fit = lab::Fit;

  /// Several may train at once, each on its own thread.
  Autoencoder(std::size_t width, std::uint64_t seed, const std::string& device = "cpu");
  ~Autoencoder();

  /// Ends with the weights of the epoch that did best on `validation`.
  Fit fit(std::span<const float> training, std::span<const float> validation,
          const TrainSettings& settings);

  /// The embeddings as libtorch computes them.
  std::vector<float> encode(std::span<const float> beats);

  /// The encoder for `nn::DenseNetwork`, under the prefix "encoder".
  [[nodiscard]] models::Arrays export_encoder() const;

 private:
  struct Network;
  std::unique_ptr<Network> network_;
};

}  // namespace samepulse::lab
