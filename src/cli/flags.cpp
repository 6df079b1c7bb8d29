#include "cli/flags.hpp"

#include "io/input_error.hpp"

namespace samepulse::cli {

void add_serial_flags(terminal::Command command, platform::SerialOptions& options) {
  command.count("--baud", options.baud, {1200, 2'000'000}, "The speed of a serial port");
}

platform::Settings ActionFlags::settings() const {
  if (!program && !arguments.empty()) throw io::InputError("--on-lock-arg needs --on-lock");
  if (!session && enrol_within_s) throw io::InputError("--enrol-within needs --lock-session");
  platform::Settings result{.session = session, .command = arguments};
  if (program) result.command.insert(result.command.begin(), *program);
  if (enrol_within_s) result.enrol_within_s = *enrol_within_s;
  if (result.any()) terminal::never_wait_for_readers();
  return result;
}

void add_action_flags(terminal::Command command, ActionFlags& flags) {
  command.text_or_flag("--lock-session", flags.session,
                       "Lock this logind session, or with no id your own, and stay tied to it");
  command.text("--on-lock", flags.program,
               "Run this program on a lock, with no shell. The details are in its environment");
  command.words("--on-lock-arg", flags.arguments, "One argument of that program; may be repeated");
  command.number("--enrol-within", flags.enrol_within_s, {1, platform::Settings{}.enrol_within_s},
                 "Seconds from an unlock of the session until a wearer must be enrolled");
}

std::string describe_actions(const platform::Settings& settings, const std::string& session) {
  if (!settings.any())
    return "Only watching: nothing will be locked without --lock-session or --on-lock.";
  std::string line = "On a lock:";
  if (settings.session) line += " lock session " + session;
  if (settings.session && !settings.command.empty()) line += ", and";
  if (!settings.command.empty()) line += " run " + settings.command.front();
  return line + ".";
}

}  // namespace samepulse::cli
