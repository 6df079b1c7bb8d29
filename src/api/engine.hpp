#pragma once

#include "api/events.hpp"
#include "core/match/security.hpp"
#include "core/session/second_pulse.hpp"

/// What the C API's handle points to: an authenticator with the built-in models, and its events.
struct samepulse_engine {
  /// The options have been checked.
  samepulse_engine(const samepulse_options& options, bool matches);

  const samepulse::Sensor wearable;
  const samepulse::Sensor token;
  const samepulse::match::Security guard_security;
  samepulse::api::Events events;
  /// Both are null in a guard alone.
  std::unique_ptr<samepulse::match::Matcher> matcher;
  std::unique_ptr<samepulse::match::Attempt> attempt;
  samepulse::session::Authenticator authenticator;
};

struct samepulse_link {
  /// They are two, and may be destroyed before it.
  samepulse_link(samepulse_engine& first, samepulse_engine& second);

  /// Its own, since an engine's may be gone, or in the middle of a match.
  std::unique_ptr<samepulse::match::Matcher> matcher;
  samepulse::session::SecondPulse second_pulse;
};
