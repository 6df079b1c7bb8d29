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

/// What the scorers of change points learn from: rows in pairs. Both of a pair have one past, which
/// ends at a random time. The first goes on with a stranger from the same manifest, and the second
/// with as many windows of the wearer.
struct ChangePairs {
  /// Rows of `guard::ChangeFeatures`.
  std::vector<float> shape;
  /// For each of those a row of `guard::SkinFeatures`, or of NaN.
  std::vector<float> skin;

  /// The pairs that have a conductance, given what the scorer of shapes made of every row.
  [[nodiscard]] std::vector<float> skin_rows(std::span<const float> shape_ratios) const;
};

/// There are none when no wave has a stranger.
ChangePairs change_pairs(const std::vector<Encoded>& waves, const TrainSettings& settings);

}  // namespace samepulse::lab
