#include "ppgtransid/sizes.hpp"

#include <fmt/core.h>

namespace samepulse::ppgtransid {

Sizes sizes_of(const reproduce::Run& run) {
  const Sizes tiny{.most_videos = 4,
                   .longest_s = 90,
                   .folds = 2,
                   .network = {30, 8, 4, 2, 1, 1e-3},
                   .ranks_features_by_folds = true,
                   .tsne_iterations = 100,
                   .strangers = 60,
                   .training_attempts = 1000};
  const Sizes quick{.most_videos = 4,
                    .longest_s = 90,
                    .folds = 2,
                    .network = {30, 32, 8, 4, 4, 1e-3},
                    .ranks_features_by_folds = true,
                    .tsne_iterations = 400,
                    .strangers = 300,
                    .training_attempts = 12'000};
  const Sizes full{.network = {.lstm_units = 128},
                   .ranks_features_by_folds = true,
                   .strangers = 3000,
                   .training_attempts = 100'000};
  return run.by_size(tiny, quick, full, Sizes{});
}

std::vector<std::string> describe_cuts(const reproduce::Run& run) {
  const Sizes sizes = sizes_of(run);
  const Sizes whole;
  std::vector<std::string> cuts{
      fmt::format("The networks are tested by up to {} folds of people, where the paper leaves out "
                  "one person at a time.",
                  sizes.folds)};
  const auto note = [&](const char* what, auto ours, auto paper) {
    if (ours != paper) cuts.push_back(fmt::format("{}: {} in place of {}.", what, ours, paper));
  };
  const NetworkSize& network = sizes.network;
  note("Samples in a network's 6 s of input", network.samples, whole.network.samples);
  note("Units in each layer of the LSTM", network.lstm_units, whole.network.lstm_units);
  note("Channels in ResNet18's first stage", network.resnet_width, whole.network.resnet_width);
  note("Filters in each branch of RAPID", network.rapid_filters, whole.network.rapid_filters);
  if (network.epochs != whole.network.epochs)
    cuts.push_back(fmt::format("Epochs, at most: {}.", network.epochs));
  note("Adam's learning rate, raised to make up for the fewer steps", network.learning_rate,
       whole.network.learning_rate);
  note("Iterations of t-SNE", sizes.tsne_iterations, whole.tsne_iterations);
  if (run.with_default) {
    note("Strangers' attempts at the default method, for each pairing", sizes.strangers,
         whole.strangers);
  }
  if (sizes.ranks_features_by_folds) {
    cuts.emplace_back(
        "The ranking and ablation of features use the networks' folds, in place of leaving out "
        "one person at a time.");
  }
  if (run.with_default && sizes.training_attempts) {
    cuts.push_back(
        fmt::format("Where the default method must be trained again, it learns from {} attempts, "
                    "{}. It may be weaker than the shipped model.",
                    *sizes.training_attempts,
                    run.size < reproduce::Size::full ? "made with no recorded single pulses"
                                                     : "in place of 300000"));
  }
  if (std::isfinite(sizes.longest_s)) {
    cuts.push_back(fmt::format(
        "Only the first {} s of each recording and half as much of each video are used, and the "
        "first {} videos of each manifest.",
        sizes.longest_s, sizes.most_videos));
  }
  return cuts;
}

}  // namespace samepulse::ppgtransid
