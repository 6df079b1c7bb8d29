#include "cli/commands.hpp"
#include "cli/network/module.hpp"
#include "io/input_error.hpp"
#include "platform/actions.hpp"

namespace samepulse::cli {
namespace {

/// A browser keeps its credentials by port, so the demo's mustn't meet the real ones.
constexpr double kUsualPort = 7412;
constexpr double kDemoPort = 7413;

struct ServeArguments {
  ServeSettings settings;
  std::optional<std::string> settings_file;
  bool demo = false;
  bool new_link = false;
  bool no_lan = false;
};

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

/// A start that fails locks, even this early.
const Network& network_or_lock(const platform::Settings& settings) try {
  return network();
} catch (const std::exception&) {
  const auto ignore = [](const auto&... /*news*/) {};
  const platform::Actions locks_as_it_goes(settings,
                                           {ignore, ignore, ignore, terminal::print_message});
  throw;
}

terminal::Exit run_serve(ServeArguments arguments) {
  ServeSettings& settings = arguments.settings;
  // The user's usual file is for the real service, whose locks a demo must not set off.
  if (!arguments.demo || arguments.settings_file)
    add_settings_file(settings, arguments.settings_file);
  if (arguments.no_lan) settings.lan = false;
  settings.port = settings.port.value_or(arguments.demo ? kDemoPort : kUsualPort);
  if (arguments.new_link) return network().new_link(settings, arguments.demo);
  const platform::Settings actions = checked_actions(settings, arguments.demo);
  return network_or_lock(actions).serve(settings, actions, arguments.demo);
}

}  // namespace

void add_serve(terminal::Command program) {
  const auto arguments = std::make_shared<ServeArguments>();
  auto command =
      program.subcommand("serve", "Run the live service, with its phone page and dashboard");
  command.flag("--demo", arguments->demo, "Add simulated wearables and a simulated camera");
  command.flag("--new-link", arguments->new_link, "Print a login link for the running service");
  command.text("--config", arguments->settings_file,
               "A TOML file of these settings. Default: ~/.config/samepulse/service.toml");
  add_serve_flags(command, arguments->settings);
  command.flag("--no-lan", arguments->no_lan, "Listen on loopback, whatever the file says");
  command.runs([arguments] { return run_serve(*arguments); });
}

}  // namespace samepulse::cli
