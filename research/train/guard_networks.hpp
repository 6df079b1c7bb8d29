#pragma once

#include <memory>
#include <span>

#include "train/trainer.hpp"

/// The default guard's two networks on libtorch, which stays out of this header.
namespace samepulse::lab {

/// The samples that make one window, after the gain control.
inline constexpr std::size_t kWindowSamples = 183;

/// The windows on each side of a pair.
inline constexpr std::size_t kSetWindows = 4;

/// Windows are rows of `kWindowSamples` samples of the gain control's two channels.
struct EncoderBatch {
  /// A set of each pair, then the other set of each pair, then some windows of noise.
  std::vector<float> windows;
  /// Whom each pair is from.
  std::vector<std::int64_t> people;
};

/// The network that `guard::Encoder` runs.
class EncoderNetwork {
 public:
  struct Step {
    double loss;
    /// Of each pair's first set.
    std::vector<float> embeddings;
  };

  explicit EncoderNetwork(std::uint64_t seed);
  ~EncoderNetwork();

  /// One step, in which each set and each window learns to pick its partner from among other
  /// people's.
  Step learn(const EncoderBatch& batch, double learning_rate);

  /// For each window, its embedding and then its quality, as libtorch computes them.
  std::vector<float> encode(std::span<const float> windows);

  [[nodiscard]] models::Arrays export_arrays() const;

 private:
  struct Network;
  std::unique_ptr<Network> network_;
};

struct FittedScorer {
  models::Arrays arrays;
  /// Cross-entropy on the examples, in bits. A guess scores 1.
  double loss_bits = 0;
  /// For each row, its log-likelihood ratio as libtorch computes it.
  std::vector<float> evidence;
};

struct ScorerRecipe {
  std::size_t steps = 4000;
  /// By which the second explanation is taken to be likelier beforehand. The fit is best where the
  /// ratio is about that.
  double log_odds = 0;
  std::int64_t units = 32;
};

/// Fits the network that `guard::Scorer` runs under this name. Rows of `width` values come in
/// pairs: one for each explanation.
FittedScorer fit_scorer(const std::string& name, std::span<const float> rows, std::size_t width,
                        std::uint64_t seed, const ScorerRecipe& recipe = {});

}  // namespace samepulse::lab
