#pragma once

#include "core/guard/window.hpp"
#include "train/guard_waves.hpp"

namespace samepulse::lab {

/// A wave's windows, in order. One that holds no pulse has a quality of 0.
struct Encoded {
  eval::Origin origin;
  /// Its part of the examples.
  double share = 0;
  std::vector<guard::Window> windows;
};

/// `model` needs an encoder and the gate's scorer.
std::vector<Encoded> encode(const WavePicker& picker, const nn::Model& model,
                            const TrainSettings& settings);

/// What the scorer of change points learns from: rows of `guard::ChangeFeatures`, in pairs. Both of
/// a pair have one past, which ends at a random time. The first goes on with a stranger from the
/// same manifest, and the second with as many windows of the wearer. The result is empty when no
/// wave has a stranger.
std::vector<float> change_pairs(const std::vector<Encoded>& waves, const TrainSettings& settings);

}  // namespace samepulse::lab
