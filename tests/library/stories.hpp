#pragma once

#include <functional>

#include "core/guard/methods.hpp"
#include "core/session/authenticator.hpp"
#include "io/models/shipped.hpp"
#include "library/samples.hpp"

namespace samepulse::test {

inline Samples ring_of(int person, double duration_s,
                       const std::optional<sim::HandOver>& hand_over = {}) {
  return Samples(sim::record(sim::Person(person), sim::ring(), duration_s, hand_over));
}

inline Samples finger_of(int person) {
  return Samples(sim::record(sim::Person(person), sim::finger(), 31));
}

inline session::Authenticator::Setup setup_of(
    const char* guard_kind, std::function<void(const session::Event&)> on_event = {}) {
  return {.make_recogniser =
              [guard_kind] { return guard::make_recogniser(models::shipped(guard_kind)); },
          .on_event = std::move(on_event),
          .matches = true};
}

inline void play(session::Authenticator& core, match::Attempt& attempt, const Samples& token,
                 const Samples& ring) {
  core.begin_match(attempt, 0);
  for (std::size_t i = 0; i < token.values.size(); ++i)
    core.push_token({token.times_s[i], {token.values[i]}});
  for (std::size_t i = 0; i < ring.values.size(); ++i)
    core.push({ring.times_s[i], {ring.values[i]}});
}

}  // namespace samepulse::test
