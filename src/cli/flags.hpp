#pragma once

#include "cli/terminal/command_line.hpp"
#include "jobs/settings.hpp"
#include "platform/serial_port.hpp"
#include "platform/settings.hpp"

/// The flags that several commands share.
namespace samepulse::cli {

using jobs::add_camera_flag;
using jobs::add_method_flags;
using jobs::add_pauses_flag;
using jobs::add_read_flags;
using jobs::add_security_flag;
using jobs::camera_words;
using jobs::MethodChoice;
using jobs::security_for;
using jobs::security_words;

/// `--baud`, for a serial port.
void add_serial_flags(terminal::Command command, platform::SerialOptions& options);

/// `--lock-session [ID]`, `--on-lock PROGRAM`, `--on-lock-arg ARG` and `--enrol-within S`.
struct ActionFlags {
  std::optional<std::string> session;
  std::optional<std::string> program;
  std::vector<std::string> arguments;
  std::optional<double> enrol_within_s;

  /// Throws `io::InputError` for a flag that lacks the one it belongs to. With any action,
  /// the program stops waiting for its readers from here on, so that none can hold up a lock.
  [[nodiscard]] platform::Settings settings() const;
};

/// `flags` must live until the command has run.
void add_action_flags(terminal::Command command, ActionFlags& flags);

/// A line for the start: what a lock will do, or that it is only watching. `session` is the id
/// that `platform::Actions` found.
std::string describe_actions(const platform::Settings& settings, const std::string& session);

}  // namespace samepulse::cli
