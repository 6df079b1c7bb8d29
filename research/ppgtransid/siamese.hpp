#pragma once

#include "ppgtransid/classifier.hpp"

namespace samepulse::ppgtransid {

enum class Architecture { lstm, resnet18, rapid };

/// The defaults are section 4.5.2's, less its limit of 30 epochs.
struct NetworkSize {
  std::size_t samples = match::kWindowSamples;
  std::int64_t lstm_units = 512;
  std::int64_t resnet_width = 64;
  std::int64_t rapid_filters = 32;
  /// At most. With none the network stays untrained, which still shows its size and speed.
  std::size_t epochs = SIZE_MAX;
  double learning_rate = 1e-4;

  bool operator==(const NetworkSize&) const = default;
};

/// A shared backbone, and one linear layer on the absolute difference of its two outputs. It learns
/// by Adam on binary cross-entropy, on one thread or a GPU. The people whom `set_aside` chooses
/// stop it five epochs after the best, whose weights are kept.
Learner siamese(Architecture architecture, const NetworkSize& size, std::uint64_t seed,
                const std::string& device = "cpu");

}  // namespace samepulse::ppgtransid
