#include "cli/flags.hpp"

#include "cli/settings/settings_file.hpp"
#include "io/input_error.hpp"

namespace samepulse::cli {
namespace {

CommandFlags command_of(const Setting& setting) {
  const std::vector<std::string>& words = setting.command();
  return {words.front(), std::vector(words.begin() + 1, words.end())};
}

}  // namespace

void add_serial_flags(terminal::Command command, platform::SerialOptions& options) {
  command.count("--baud", options.baud, {kLowestBaud, kHighestBaud}, "The speed of a serial port");
}

std::vector<std::string> CommandFlags::words() const {
  std::vector<std::string> all = arguments;
  if (program) all.insert(all.begin(), *program);
  return all;
}

bool ActionFlags::take(const Setting& setting) {
  if (setting.key == "lock-session") {
    session = setting.session();
  } else if (setting.key == "enrol-within") {
    enrol_within_s = setting.number(1, platform::Settings{}.enrol_within_s);
  } else if (setting.key == "locker") {
    locker = command_of(setting);
  } else if (setting.key == "on-lock") {
    on_lock = command_of(setting);
  } else {
    return false;
  }
  return true;
}

ActionFlags ActionFlags::over(const ActionFlags& base) const {
  ActionFlags result = *this;
  if (!session) result.session = base.session;
  if (on_lock == CommandFlags{}) result.on_lock = base.on_lock;
  if (result.session && locker == CommandFlags{}) result.locker = base.locker;
  if (result.session && !enrol_within_s) result.enrol_within_s = base.enrol_within_s;
  return result;
}

void ActionFlags::check() const {
  if (!on_lock.program && !on_lock.arguments.empty())
    throw io::InputError("--on-lock-arg needs --on-lock");
  if (!locker.program && !locker.arguments.empty())
    throw io::InputError("--locker-arg needs --locker");
  if (!session && locker.program) throw io::InputError("--locker needs --lock-session");
  if (!session && enrol_within_s) throw io::InputError("--enrol-within needs --lock-session");
}

platform::Settings ActionFlags::settings() const {
  check();
  platform::Settings result{.session = session,
                            .command = on_lock.words(),
                            .locker = locker.words(),
                            .may_stop = may_stop};
  if (enrol_within_s) result.enrol_within_s = *enrol_within_s;
  if (result.any()) terminal::never_wait_for_readers();
  return result;
}

void add_locker_flags(terminal::Command command, CommandFlags& locker) {
  command.text("--locker", locker.program,
               "Lock the session with this locker, such as i3lock, or a script that runs one. "
               "Default: the desktop's own, or on sway, swaylock");
  command.words("--locker-arg", locker.arguments, "One argument of the locker; may be repeated");
}

void add_action_flags(terminal::Command command, ActionFlags& flags) {
  command.text_or_flag("--lock-session", flags.session,
                       "Lock this logind session, or with no id your desktop, and stay tied to it");
  add_locker_flags(command, flags.locker);
  command.text("--on-lock", flags.on_lock.program,
               "Run this program on a lock, with no shell. The details are in its environment");
  command.words("--on-lock-arg", flags.on_lock.arguments,
                "One argument of that program; may be repeated");
  command.number("--enrol-within", flags.enrol_within_s, {1, platform::Settings{}.enrol_within_s},
                 "Seconds from an unlock of the session until a wearer must be enrolled");
}

std::string describe_actions(const platform::Settings& settings, const std::string& session) {
  if (!settings.any())
    return "Only watching: nothing will be locked without --lock-session or --on-lock.";
  std::string line = "On a lock:";
  if (settings.session)
    line += session.empty() ? " lock your desktop, once you have one" : " lock session " + session;
  if (settings.session && !settings.command.empty()) line += ", and";
  if (!settings.command.empty()) line += " run " + settings.command.front();
  return line + ".";
}

}  // namespace samepulse::cli
