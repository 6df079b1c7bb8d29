#pragma once

#include "cli/terminal/command_line.hpp"
#include "core/guard/beat_template.hpp"
#include "core/match/security.hpp"
#include "io/models/model_set.hpp"
#include "io/video/open_video.hpp"
#include "platform/serial_port.hpp"
#include "platform/settings.hpp"

/// The flags that several commands share.
namespace samepulse::cli {

/// Declares rate, channel, polarity and time-unit, each after `prefix`: "--", or "--token-" for
/// the first file of a match. `options` must live until the command has run.
void add_read_flags(terminal::Command command, io::ReadOptions& options,
                    const std::string& prefix = "--");

/// `--pulse-only`, which leaves out motion and contact.
void add_pulse_only_flag(terminal::Command command, io::ReadOptions& options);

/// `--pauses SECONDS`, for a sensor that switches its light off for a while.
void add_pauses_flag(terminal::Command command, io::ReadOptions& options);

/// `--baud`, for a serial port.
void add_serial_flags(terminal::Command command, platform::SerialOptions& options);

std::vector<std::pair<std::string, video::CameraMethod>> camera_words();

/// Declares the flag that picks how a video's pulse is read, such as "--camera".
void add_camera_flag(terminal::Command command, const std::string& flag_name,
                     video::CameraMethod& method);

struct MethodChoice {
  std::optional<models::Method> method;
  std::optional<std::string> model;

  [[nodiscard]] models::ModelSet load(models::Job job) const { return {job, method, model}; }
};

void add_method_flags(terminal::Command command, MethodChoice& choice);

std::vector<std::pair<std::string, match::Security>> security_words();
void add_security_flag(terminal::Command command, std::optional<match::Security>& security);

/// The level to use. Throws `io::InputError` if one was asked for and only the paper's method,
/// which has none, is chosen.
match::Security security_for(std::optional<match::Security> security, models::Method method);

/// The settings of the paper's guard.
void add_paper_flags(terminal::Command command, guard::PaperSettings& settings);

/// Throws `io::InputError` if the paper's settings were changed and no chosen method uses them.
void require_paper_for(const guard::PaperSettings& settings, bool paper_is_chosen);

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
