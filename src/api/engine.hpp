#pragma once

#include "api/events.hpp"
#include "core/match/remote_attempt.hpp"
#include "core/match/security.hpp"
#include "core/nn/model.hpp"
#include "core/session/second_pulse.hpp"

struct samepulse_model {
  /// Throws `std::exception` with the cause.
  explicit samepulse_model(std::string_view safetensors);

  std::shared_ptr<const samepulse::nn::Model> arrays;
};

/// What the C API's handle points to: an authenticator with its models, and its events.
struct samepulse_engine {
  /// One of the two below, or null for a guard alone. Firmware then links only what it uses.
  using Equip = void (samepulse_engine::*)();

  /// The options have been checked.
  samepulse_engine(const samepulse_options& options, Equip equip);
  void match_here();
  void match_on_phone();

  const samepulse::Sensor wearable;
  const samepulse::Sensor token;
  const samepulse::match::Security security;
  const samepulse::match::Security guard_security;
  /// Null for those that are built in.
  const std::shared_ptr<const samepulse::nn::Model> guard_model;
  const std::shared_ptr<const samepulse::nn::Model> match_model;
  samepulse::api::Events events;
  std::unique_ptr<samepulse::match::Matcher> matcher;
  /// Null in a guard alone.
  std::unique_ptr<samepulse::match::ResultSource> attempt;
  /// The attempt, in a split wearer.
  samepulse::match::RemoteAttempt* remote = nullptr;
  samepulse::session::Authenticator authenticator;
};

struct samepulse_link {
  /// They are two, and may be destroyed before it.
  samepulse_link(samepulse_engine& first, samepulse_engine& second);

  const std::shared_ptr<const samepulse::nn::Model> match_model;
  /// Its own, since an engine's may be gone, or in the middle of a match.
  std::unique_ptr<samepulse::match::Matcher> matcher;
  samepulse::session::SecondPulse second_pulse;
};
