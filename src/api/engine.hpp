#pragma once

#include "api/events.hpp"
#include "core/session/authenticator.hpp"

/// What the C API's handle points to: an authenticator with the built-in models, and its events.
struct samepulse_engine {
  /// The options have been checked.
  samepulse_engine(const samepulse_options& options, bool matches);

  const samepulse::Sensor wearable;
  const samepulse::Sensor token;
  samepulse::api::Events events;
  /// Both are null in a guard alone.
  std::unique_ptr<samepulse::match::Matcher> matcher;
  std::unique_ptr<samepulse::match::Attempt> attempt;
  samepulse::session::Authenticator authenticator;
};
