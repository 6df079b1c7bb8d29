#pragma once

#include "cli/action_flags.hpp"
#include "core/match/security.hpp"
#include "io/video/open_video.hpp"

namespace samepulse::cli {

/// What `serve` takes from its flags and its TOML file alike.
struct ServeSettings {
  std::optional<double> port;
  bool lan = false;
  std::optional<std::string> hostname;
  std::optional<std::string> certificate;
  std::optional<std::string> key;
  std::optional<std::string> state;
  std::optional<match::Security> security;
  std::optional<video::CameraMethod> camera;
  std::optional<std::string> match_model;
  std::optional<std::string> guard_model;
  std::optional<std::string> wearable;
  ActionFlags actions;
};

/// `settings` must live until the command has run.
void add_serve_flags(terminal::Command command, ServeSettings& settings);

/// Fills in what the flags left open, from the given file or else the user's, if they have one.
/// Throws `io::InputError`, also for a key that it doesn't know: that may be a misspelt lock
/// action.
void add_settings_file(ServeSettings& settings, const std::optional<std::string>& given);

}  // namespace samepulse::cli
