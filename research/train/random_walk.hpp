#pragma once

#include <cmath>

#include "sim/draws.hpp"

namespace samepulse::lab {

/// Noise from white to brown, as `memory` goes from 0 to 1. Some walks move only in spikes, at no
/// fewer than `least_density` of their samples, and some are rounded to coarse steps.
class RandomWalk {
 public:
  RandomWalk(sim::Draws& draws, double memory, double least_density)
      : draws_(draws),
        memory_(memory),
        density_(draws.chance(0.2) ? draws.uniform(least_density, 0.3) : 1),
        step_(draws.chance(0.15) ? draws.uniform(0.5, 3) : 1e-6) {}

  /// `size` is the deviation of a move.
  double next(double size) {
    level_ = memory_ * level_ + (draws_.chance(density_) ? size * draws_.normal() : 0);
    return step_ * std::round(level_ / step_);
  }

 private:
  sim::Draws& draws_;
  double memory_;
  double density_;
  double step_;
  double level_ = 0;
};

}  // namespace samepulse::lab
