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

inline constexpr std::size_t kLowestBaud = 1200;
inline constexpr std::size_t kHighestBaud = 2'000'000;

/// `--baud`, for a serial port.
void add_serial_flags(terminal::Command command, platform::SerialOptions& options);

struct Setting;

/// `--NAME PROGRAM` and `--NAME-arg ARG`.
struct CommandFlags {
  std::optional<std::string> program;
  std::vector<std::string> arguments;

  [[nodiscard]] std::vector<std::string> words() const;
  bool operator==(const CommandFlags&) const = default;
};

/// `--lock-session [ID]`, `--locker`, `--on-lock` and `--enrol-within S`.
struct ActionFlags {
  std::optional<std::string> session;
  CommandFlags locker;
  CommandFlags on_lock;
  std::optional<double> enrol_within_s;
  /// Only a policy turns it off.
  bool may_stop = true;

  /// Takes the key of a file that has the name of one of these flags, and says whether it had.
  bool take(const Setting& setting);
  /// With what these leave open taken from `base`.
  [[nodiscard]] ActionFlags over(const ActionFlags& base) const;

  /// Throws `io::InputError` for a flag that lacks the one it belongs to.
  void check() const;
  /// Checks too. With any action, the program stops waiting for its readers from here on, so that
  /// none can hold up a lock.
  [[nodiscard]] platform::Settings settings() const;
};

void add_locker_flags(terminal::Command command, CommandFlags& locker);

/// `flags` must live until the command has run.
void add_action_flags(terminal::Command command, ActionFlags& flags);

/// A line for the start: what a lock will do, or that it is only watching. `session` is the id
/// that `platform::Actions` found.
std::string describe_actions(const platform::Settings& settings, const std::string& session);

}  // namespace samepulse::cli
