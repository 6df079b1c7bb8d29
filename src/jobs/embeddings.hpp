#pragma once

#include "core/guard/window.hpp"
#include "core/nn/model.hpp"
#include "eval/track.hpp"

namespace samepulse::jobs {

struct TimedWindow {
  /// Of its middle, from the first sample.
  double time_s = 0;
  guard::Window window;
};

/// What the default guard's encoder makes of the clearest channel, upright. No window spans a hole.
/// Throws `io::InputError` for a model of the paper's method.
std::vector<TimedWindow> embed(const eval::Track& track, const nn::Model& model);

}  // namespace samepulse::jobs
