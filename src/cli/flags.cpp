#include "cli/flags.hpp"

#include "io/input_error.hpp"
#include "io/request.hpp"

namespace samepulse::cli {

void add_read_flags(terminal::Command command, io::ReadOptions& options,
                    const std::string& prefix) {
  options.setting_prefix = prefix;
  const std::string whose = prefix == "--" ? "" : " (the token's)";
  command.number(prefix + "rate", options.rate_hz, {io::kMinRateHz, io::kMaxRateHz},
                 "Samples a second, for a file with no times; it overrules the file" + whose);
  command.text(prefix + "channel", options.channel,
               "The name or number of the channel that holds the pulse" + whose);
  command.choice(prefix + "polarity", options.polarity, io::polarity_words(),
                 "Which way the systolic peaks point" + whose);
  command.choice(prefix + "time-unit", options.time_unit, io::time_unit_words(),
                 "The unit of the time column" + whose);
}

void add_pulse_only_flag(terminal::Command command, io::ReadOptions& options) {
  command.flag("--pulse-only", options.pulse_only, "Ignore motion and contact");
}

void add_pauses_flag(terminal::Command command, io::ReadOptions& options) {
  command.number("--pauses", options.longest_pause_s, {0, kLongestPauseS},
                 "The sensor pauses its light for up to this many seconds, while its motion or "
                 "contact goes on");
}

void add_serial_flags(terminal::Command command, platform::SerialOptions& options) {
  command.count("--baud", options.baud, {1200, 2'000'000}, "The speed of a serial port");
}

std::vector<std::pair<std::string, video::CameraMethod>> camera_words() {
  using enum video::CameraMethod;
  return {{"auto", automatic},  {"pos", pos},         {"pbv", pbv},
          {"me-rppg", me_rppg}, {"tn-rppg", tn_rppg}, {"fingertip", fingertip}};
}

void add_camera_flag(terminal::Command command, const std::string& flag_name,
                     video::CameraMethod& method) {
  command.choice(
      flag_name, method, camera_words(),
      "How to read the pulse from a video. The default, auto, is the best method installed");
}

void add_method_flags(terminal::Command command, MethodChoice& choice) {
  using models::Method;
  command.choice<std::optional<Method>, Method>(
      "--method", choice.method, {{"default", Method::standard}, {"paper", Method::paper}},
      "Ours, or the paper's as published");
  command.text("--model", choice.model,
               "A model from samepulse-lab or eval --calibrate, in place of the shipped one");
}

std::vector<std::pair<std::string, match::Security>> security_words() {
  std::vector<std::pair<std::string, match::Security>> levels;
  levels.reserve(match::kSecurityLevels.size());
  for (const auto& level : match::kSecurityLevels) levels.emplace_back(level.name, level.security);
  return levels;
}

void add_security_flag(terminal::Command command, std::optional<match::Security>& security) {
  command.choice("--security", security, security_words(),
                 "Set for 1%, 0.1% or 0.01% of strangers. Default: standard");
}

match::Security security_for(std::optional<match::Security> security, models::Method method) {
  if (security && method == models::Method::paper) {
    throw io::InputError("--security needs --method default: the paper's method has one threshold");
  }
  return security.value_or(match::Security::standard);
}

void add_paper_flags(terminal::Command command, guard::PaperSettings& settings) {
  command.count("--buffer", settings.buffer_beats, {2, 5000}, "Paper: beats to enrol from");
  command.count("--window", settings.window_beats, {1, 1000}, "Paper: beats in each vote");
  command.number("--vote-threshold", settings.vote_threshold, {0.001, 1},
                 "Paper: the share of inliers that passes a window");
  command.count("--update-every", settings.update_every, {0, 1000},
                "Paper: learn after every M passed windows; 0 never learns");
  command.count("--max-template", settings.template_beats, {2, 5000},
                "Paper: the most beats that the template keeps");
  command.count("--neighbours", settings.neighbours, {1, 500},
                "Paper: neighbours of the local outlier factor");
}

void require_paper_for(const guard::PaperSettings& settings, bool paper_is_chosen) {
  if (!paper_is_chosen && settings != guard::PaperSettings{}) {
    throw io::InputError("--buffer, --window and the paper's other settings need --method paper");
  }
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
