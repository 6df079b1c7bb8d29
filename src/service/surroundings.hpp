#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/match/matcher.hpp"
#include "core/match/security.hpp"
#include "core/nn/model.hpp"
#include "core/session/session.hpp"
#include "service/camera_kit.hpp"
#include "service/net/loop.hpp"
#include "service/net/url.hpp"

namespace samepulse::service {

/// What a command on this machine must name to reach the service, whatever its shell is set to.
struct Paths {
  std::string program{};
  std::string state{};
  /// Empty unless the service made its own certificate.
  std::string authority{};
};

/// All that the service takes from outside, so that a test can pass time without waiting. What is
/// referred to must outlive the service.
struct Surroundings {
  /// What the owner's browser calls it. Passkeys are tied to its host.
  net::Url url;
  const nn::Model& guard_model;
  match::Matcher& matcher;
  match::Security guard_security = match::Security::standard;
  /// A wearable that declares a longer pause is held to this.
  double longest_pause_s = kLongestPauseS;
  CameraKit camera{};
  bool demo = false;
  /// PEM, if the service made its own certificate.
  std::string authority{};
  Paths paths{};

  /// Where phones can reach it without its name. Null unless it listens on the LAN.
  std::function<std::vector<std::string>()> lan_addresses{};
  /// It never steps, and runs on through a suspend.
  std::function<double()> now_s{};
  std::function<double()> unix_s{};
  /// It does its jobs in order, away from the service's thread.
  std::function<void(net::Job)> for_hashing{};
  std::function<void(const std::string& line)> log{};
  std::function<void(const std::string& wearable, const session::Event&)> on_state{};
};

}  // namespace samepulse::service
