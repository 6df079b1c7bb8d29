#pragma once

#include <cmath>

#include "ppgtransid/siamese.hpp"
#include "reproduce/run.hpp"

namespace samepulse::ppgtransid {

/// How much work a run does. The defaults cut nothing.
struct Sizes {
  /// For each manifest.
  std::size_t most_videos = SIZE_MAX;
  /// Of each token.
  double longest_s = HUGE_VAL;
  /// Of people, for the networks and the default method.
  std::size_t folds = 3;
  NetworkSize network{};
  bool ranks_features_by_folds = false;
  std::size_t tsne_iterations = 1000;
  /// The default method's strangers, for each pairing.
  std::size_t strangers = 10'000;
  /// To train the default method again, in place of its recipe's number.
  std::optional<std::size_t> training_attempts{};
};

Sizes sizes_of(const reproduce::Run& run);
/// For the report.
std::vector<std::string> describe_cuts(const reproduce::Run& run);

}  // namespace samepulse::ppgtransid
