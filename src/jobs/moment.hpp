#pragma once

#include <optional>

#include "core/session/event.hpp"
#include "core/session/witnesses.hpp"

namespace samepulse::jobs {

/// What a guard knew at one time. Times count from its first sample.
struct Moment {
  double time_s = 0;
  session::State state = session::State::locked;
  session::Reason reason = session::Reason::opened;
  session::Witnesses witnesses{};
  /// Of the second device, once it has begun.
  std::optional<session::State> second_state{};
};

}  // namespace samepulse::jobs
