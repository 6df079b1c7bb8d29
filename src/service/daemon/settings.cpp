#include "service/daemon/settings.hpp"

#include "cli/settings/failed_start.hpp"
#include "cli/settings/policy.hpp"
#include "io/input_error.hpp"
#include "io/user_folder.hpp"
#include "platform/actions.hpp"
#include "platform/policy_file.hpp"

namespace samepulse::service {
namespace {

namespace fs = std::filesystem;

/// A browser keeps its credentials by port, so the demo's mustn't meet the real ones.
constexpr double kUsualPort = 7412;
constexpr double kDemoPort = 7413;
constexpr double kHighestPort = 65'535;

auto face_words() {
  auto words = cli::camera_words();
  std::erase_if(words,
                [](const auto& word) { return word.second == video::CameraMethod::fingertip; });
  return words;
}

/// Each is set unless a flag has been.
void take(const cli::Setting& setting, ServeSettings& settings, cli::ActionFlags& actions) {
  const auto fill = [](auto& target, const auto& value) { target = target.value_or(value); };
  const std::string& key = setting.key;
  if (key == "port") return fill(settings.port, setting.number(0, kHighestPort));
  if (key == "lan") return void(settings.lan = setting.flag() || settings.lan);
  if (key == "hostname") return fill(settings.hostname, setting.text());
  if (key == "certificate") return fill(settings.certificate, setting.path());
  if (key == "key") return fill(settings.key, setting.path());
  if (key == "state") return fill(settings.state, setting.path());
  if (key == "security") return fill(settings.security, setting.choice(cli::security_words()));
  if (key == "guard-security")
    return fill(settings.guard_security, setting.choice(cli::security_words()));
  if (key == "camera") return fill(settings.camera, setting.choice(face_words()));
  if (key == "match-model") return fill(settings.match_model, setting.path());
  if (key == "guard-model") return fill(settings.guard_model, setting.path());
  if (key == "wearable") return fill(settings.wearable, setting.text());
  if (!actions.take(setting)) setting.refuse("is not a setting");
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

/// One, or none. The user's usual file is for the real service, whose locks a demo must not set
/// off.
cli::Files files_of(const ServeArguments& arguments) {
  if (arguments.settings_file) return {*arguments.settings_file};
  const fs::path folder = io::user_folder("XDG_CONFIG_HOME", ".config");
  if (arguments.demo || folder.empty() || !platform::may_exist(folder / "service.toml")) return {};
  return {folder / "service.toml"};
}

void add_settings_file(ServeSettings& settings, const fs::path& file) {
  cli::ActionFlags actions;
  for (const cli::Setting& setting : cli::read_settings(file)) take(setting, settings, actions);
  settings.actions = settings.actions.over(actions);
  // Even with no session, so that `checked_actions` refuses it.
  if (!settings.actions.enrol_within_s) settings.actions.enrol_within_s = actions.enrol_within_s;
  if (!settings.actions.locker.program && !settings.actions.session)
    settings.actions.locker = actions.locker;
}

void hold_to_policy(ServeSettings& settings) {
  const cli::Policy policy = cli::Policy::installed();
  if (policy.lists_sensors()) {
    throw io::InputError(policy.file().string() +
                         " lists the sensors that may guard a desktop: use `samepulse guard`");
  }
  cli::GuardOptions options;
  options.security = settings.guard_security;
  options.choice = {models::Method::standard, settings.guard_model};
  options.actions = settings.actions;
  options = options.over(policy.defaults());
  options.sensor.reset();
  policy.enforce(options, terminal::print_message);
  settings.guard_security = options.security;
  settings.guard_model = options.choice.model;
  settings.actions = options.actions;
  settings.longest_pause_s = policy.longest_pause_s();
  if (!policy.has_floors()) return;
  // A match keeps the desktop open too.
  options.security = settings.security;
  options.choice.model = settings.match_model;
  policy.enforce(options, terminal::print_message);
  settings.security = options.security;
  if (options.choice.model != settings.match_model) settings.match_model.reset();
}

}  // namespace

ServeSettings ServeArguments::settings() const {
  ServeSettings result = flags;
  for (const fs::path& file : files_of(*this)) add_settings_file(result, file);
  if (no_lan) result.lan = false;
  result.port = result.port.value_or(demo ? kDemoPort : kUsualPort);
  return result;
}

ServeSettings ServeArguments::settings_to_serve() const {
  if (demo) return settings();
  ServeSettings result;
  const cli::Files own = files_of(*this);
  cli::lock_if_it_fails(flags.actions, own, [&] {
    result = settings();
    if (!own.empty()) platform::Actions::check(checked_actions(result, demo));
  });
  if (checked_actions(result, demo).session) {
    cli::lock_if_it_fails(result.actions, {cli::Policy::installed_file()}, [&] {
      hold_to_policy(result);
      if (platform::may_exist(cli::Policy::installed_file()))
        platform::Actions::check(checked_actions(result, demo));
    });
  }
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
