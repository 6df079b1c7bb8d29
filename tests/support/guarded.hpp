#pragma once

#include "core/guard/methods.hpp"
#include "core/session/authenticator.hpp"

namespace samepulse::test {

/// An authenticator that keeps its events, in room that it has from the start.
struct Guarded {
  Guarded(const nn::Model& model, Sensor sensor, guard::PaperSettings paper = {})
      : authenticator(
            {.make_recogniser = [&model, paper] { return guard::make_recogniser(model, paper); },
             .on_event = [this](const session::Event& event) { events.push_back(event); }},
            sensor) {
    events.reserve(100);
  }

  std::vector<session::Event> events;
  session::Authenticator authenticator;
};

}  // namespace samepulse::test
