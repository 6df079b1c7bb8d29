#pragma once

#include "cli/flags.hpp"
#include "core/match/security.hpp"
#include "io/video/open_video.hpp"

namespace samepulse::service {

/// What `serve` takes from its flags and its TOML file alike.
struct ServeSettings {
  std::optional<double> port;
  bool lan = false;
  std::optional<std::string> hostname;
  std::optional<std::string> certificate;
  std::optional<std::string> key;
  std::optional<std::string> state;
  std::optional<match::Security> security;
  std::optional<match::Security> guard_security;
  std::optional<video::CameraMethod> camera;
  std::optional<std::string> match_model;
  std::optional<std::string> guard_model;
  std::optional<std::string> wearable;
  cli::ActionFlags actions;
  /// Only a policy lowers it.
  double longest_pause_s = kLongestPauseS;
};

struct ServeArguments {
  ServeSettings flags;
  std::optional<std::string> settings_file;
  bool demo = false;
  bool new_link = false;
  bool no_lan = false;

  /// The flags, with what they left open from the given file or else the user's. Throws
  /// `io::InputError`, also for a key that it doesn't know: that may be a misspelt lock action.
  [[nodiscard]] ServeSettings settings() const;
  /// The same for a service that is to start, with the administrator's defaults and floors if it
  /// guards a desktop. Before it throws, it sets off the lock actions.
  [[nodiscard]] ServeSettings settings_to_serve() const;
};

void declare_serve(terminal::Command program,
                   const std::function<terminal::Exit(const ServeArguments&)>& run);

/// Throws `io::InputError` for lock actions that don't fit the other settings.
platform::Settings checked_actions(const ServeSettings& settings, bool demo);

}  // namespace samepulse::service
