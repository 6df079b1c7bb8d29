#include "service/daemon/settings.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <set>

#include "cli/flags.hpp"
#include "io/input_error.hpp"
#include "io/user_folder.hpp"
#include "io/words.hpp"

namespace samepulse::service {
namespace {

namespace fs = std::filesystem;

/// A browser keeps its credentials by port, so the demo's mustn't meet the real ones.
constexpr double kUsualPort = 7412;
constexpr double kDemoPort = 7413;
constexpr double kHighestPort = 65'535;
constexpr std::uintmax_t kLargestFileBytes = 64'000;

auto face_words() {
  auto words = cli::camera_words();
  std::erase_if(words,
                [](const auto& word) { return word.second == video::CameraMethod::fingertip; });
  return words;
}

/// One key of the file. Each reader sets its target unless a flag has.
class Entry {
 public:
  Entry(const fs::path& file, std::string_view key, const toml::node& value)
      : file_(file), key_(key), value_(value) {}

  [[noreturn]] void refuse(const std::string& fault) const {
    throw io::InputError(fmt::format("{}, line {}: '{}' {}", file_.string(),
                                     value_.source().begin.line, io::printable(key_), fault));
  }

  void flag(bool& target) const {
    if (!value_.is_boolean()) refuse("must be true or false");
    target = target || value_.ref<bool>();
  }

  void number(std::optional<double>& target, double lowest, double highest) const {
    const auto number = value_.value<double>();
    if (!number || std::clamp(*number, lowest, highest) != *number)
      refuse(fmt::format("must be a number from {} to {}", lowest, highest));
    target = target.value_or(*number);
  }

  void text(std::optional<std::string>& target) const { target = target.value_or(text()); }

  /// Relative to the file, or with ~/ to the home folder.
  void path(std::optional<std::string>& target) const {
    const char* home = std::getenv("HOME");
    const bool at_home = home != nullptr && text().starts_with("~/");
    target =
        target.value_or(at_home ? fs::path(home) / text().substr(2) : file_.parent_path() / text());
  }

  template <typename Value>
  void choice(std::optional<Value>& target,
              const std::vector<std::pair<std::string, Value>>& words) const {
    std::vector<std::string> known;
    for (const auto& [word, value] : words) {
      if (word == io::lower(text())) return void(target = target.value_or(value));
      known.push_back(word);
    }
    refuse("must be one of " + io::listed(known));
  }

  void session(std::optional<std::string>& target) const {
    if (value_.is_string()) return text(target);
    if (!value_.is_boolean()) refuse("must be true, false or a session's id in quotes");
    if (value_.ref<bool>()) target = target.value_or("");
  }

  void command(cli::ActionFlags& target) const {
    if (!value_.is_array() || !value_.is_homogeneous<std::string>())
      refuse(R"(must list a program and its arguments, as in ["notify-send", "Locked"])");
    if (target.program) return;
    for (const toml::node& word : *value_.as_array()) {
      if (target.program) target.arguments.push_back(word.ref<std::string>());
      target.program = target.program.value_or(word.ref<std::string>());
    }
  }

 private:
  [[nodiscard]] const std::string& text() const {
    if (!value_.is_string()) refuse("must be text in quotes");
    return value_.ref<std::string>();
  }

  const fs::path& file_;
  std::string_view key_;
  const toml::node& value_;
};

void take(const Entry& entry, const std::string& key, ServeSettings& settings) {
  if (key == "port") return entry.number(settings.port, 0, kHighestPort);
  if (key == "lan") return entry.flag(settings.lan);
  if (key == "hostname") return entry.text(settings.hostname);
  if (key == "certificate") return entry.path(settings.certificate);
  if (key == "key") return entry.path(settings.key);
  if (key == "state") return entry.path(settings.state);
  if (key == "security") return entry.choice(settings.security, cli::security_words());
  if (key == "guard-security") return entry.choice(settings.guard_security, cli::security_words());
  if (key == "camera") return entry.choice(settings.camera, face_words());
  if (key == "match-model") return entry.path(settings.match_model);
  if (key == "guard-model") return entry.path(settings.guard_model);
  if (key == "wearable") return entry.text(settings.wearable);
  if (key == "lock-session") return entry.session(settings.actions.session);
  if (key == "on-lock") return entry.command(settings.actions);
  if (key == "enrol-within")
    return entry.number(settings.actions.enrol_within_s, 1, platform::Settings{}.enrol_within_s);
  entry.refuse("is not a setting");
}

toml::table parse(const fs::path& file) try {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw io::InputError(file.string() + ": can't be read: " + error.message());
  if (size > kLargestFileBytes) throw io::InputError(file.string() + ": is over 64 kB");
  return toml::parse_file(file.string());
} catch (const toml::parse_error& error) {
  throw io::InputError(fmt::format("{}, line {}: not TOML in UTF-8: {}", file.string(),
                                   error.source().begin.line, error.description()));
}

void add_serve_flags(terminal::Command command, ServeSettings& settings) {
  command.number("--port", settings.port, {0, kHighestPort},
                 "Default: 7412, or 7413 for the demo. With 0, any free port");
  command.flag("--lan", settings.lan, "Listen on every address, with TLS only");
  command.text("--hostname", settings.hostname,
               "The name that phones reach it by, with TLS. Default with --lan: HOST.local");
  command.text("--certificate", settings.certificate,
               "A PEM certificate chain for that name. Without one, it makes its own");
  command.text("--key", settings.key, "That certificate's PEM key");
  command.text("--state", settings.state,
               "The database's folder. Default: ~/.local/state/samepulse");
  cli::add_security_flag(command, settings.security);
  command.choice("--guard-security", settings.guard_security, cli::security_words(),
                 "How soon the guard locks on a pulse unlike the wearer's. Default: standard");
  command.choice("--camera", settings.camera, face_words(),
                 "How phones read a face's pulse. The default, auto, uses all that is installed");
  command.text("--match-model", settings.match_model, "A model of the default match, of your own");
  command.text("--guard-model", settings.guard_model, "A model of the default guard, of your own");
  cli::add_action_flags(command, settings.actions);
  command.text("--wearable", settings.wearable,
               "Act on this wearable's locks alone. It guards the session of --lock-session");
}

void add_settings_file(ServeSettings& settings, const std::optional<std::string>& given) {
  const fs::path folder = io::user_folder("XDG_CONFIG_HOME", ".config");
  const fs::path file = given ? fs::path(*given) : folder / "service.toml";
  if (!given && (folder.empty() || !fs::exists(fs::symlink_status(file)))) return;
  std::set<std::string> seen;
  for (const auto& [written, value] : parse(file)) {
    std::string key = io::lower(written.str());
    std::ranges::replace(key, '_', '-');
    const Entry entry(file, written.str(), value);
    if (!seen.insert(key).second) entry.refuse("is set twice");
    take(entry, key, settings);
  }
}

}  // namespace

ServeSettings ServeArguments::settings() const {
  ServeSettings result = flags;
  // The user's usual file is for the real service, whose locks a demo must not set off.
  if (!demo || settings_file) add_settings_file(result, settings_file);
  if (no_lan) result.lan = false;
  result.port = result.port.value_or(demo ? kDemoPort : kUsualPort);
  return result;
}

void declare_serve(terminal::Command program,
                   const std::function<terminal::Exit(const ServeArguments&)>& run) {
  const auto arguments = std::make_shared<ServeArguments>();
  auto command =
      program.subcommand("serve", "Run the live service, with its phone page and dashboard");
  command.flag("--demo", arguments->demo, "Add simulated wearables and a simulated camera");
  command.flag("--new-link", arguments->new_link, "Print a login link for the running service");
  command.text("--config", arguments->settings_file,
               "A TOML file of these settings. Default: ~/.config/samepulse/service.toml");
  add_serve_flags(command, arguments->flags);
  command.flag("--no-lan", arguments->no_lan, "Listen on loopback, whatever the file says");
  command.runs([arguments, run] { return run(*arguments); });
}

platform::Settings checked_actions(const ServeSettings& settings, bool demo) {
  platform::Settings result = settings.actions.settings();
  if (result.session && demo)
    throw io::InputError("--demo can't guard a real session: drop --lock-session");
  if (result.session && !settings.wearable)
    throw io::InputError("--lock-session needs --wearable, the one that guards the session");
  if (settings.wearable && !result.any())
    throw io::InputError("--wearable needs --lock-session or --on-lock");
  result.device = settings.wearable.value_or("");
  return result;
}

}  // namespace samepulse::service
