#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/guard_control.hpp"
#include "cli/setup/own_files.hpp"
#include "cli/setup/sensor_steps.hpp"
#include "cli/setup/starters.hpp"
#include "platform/desktop/lock_now.hpp"
#include "platform/desktop/status_file.hpp"
#include "platform/desktop/user_manager.hpp"
#include "platform/policy_file.hpp"

namespace samepulse::cli {
namespace {

namespace fs = std::filesystem;
namespace desktop = platform::desktop;
using setup::Dialogue;
using setup::Halt;
using terminal::print_message;

enum class Starter { autostart, sway };

struct SetupArguments {
  /// What is saved.
  GuardOptions options;
  std::optional<Starter> starter;
  double listen_s = 15;
  bool no_pulse_test = false;
  bool no_lock_test = false;
  bool no_start = false;
  bool remove = false;
  Dialogue dialogue;
};

/// Its name says that a sensor was not bonded before setup chose it.
fs::path bond_note(const std::string& address) {
  return setup_file().parent_path() / ("bonded-" + address);
}

/// What the guard will run with, given these from `setup`.
GuardOptions in_effect(const GuardOptions& saved, const Policy& policy) {
  GuardOptions options = saved.over(policy.defaults());
  if (platform::may_exist(guard_file())) options.take(read_settings(guard_file()));
  if (options.sensor != saved.sensor) {
    throw io::InputError(fmt::format("{} names another sensor, {}: take that line out first",
                                     guard_file().string(), *options.sensor));
  }
  options.actions.session = options.actions.session.value_or("");
  policy.enforce(options, print_message);
  options.actions.check();
  return options;
}

void stop_any_guard(const Policy& policy, const Dialogue& dialogue) {
  if (desktop::StatusFile::keeper() &&
      !dialogue.agrees("A guard is running. Stop it? The screen locks once more."))
    throw Halt("the guard was left as it is");
  stop_guard(policy);
}

/// Gives whether opening it will bond with it.
bool pick_sensor(GuardOptions& saved, const Policy& policy, const Dialogue& dialogue) {
  if (!saved.sensor) saved.sensor = policy.defaults_under({guard_file()}).sensor;
  if (!saved.sensor) {
    const platform::FoundSensor found = setup::choose_sensor(policy, dialogue);
    saved.sensor = found.argument;
    return found.kind != platform::FoundSensor::Kind::port && !found.bonded;
  }
  if (!platform::is_bluetooth_address(*saved.sensor)) {
    saved.sensor = fs::absolute(*saved.sensor);
    return false;
  }
  // If Bluetooth is off, a bond of the user's own can't be seen, and must not be taken for ours.
  const platform::FoundSensors found = platform::find_sensors(0);
  return !found.bluetooth_trouble && std::ranges::none_of(found.sensors, [&](const auto& known) {
    return known.bonded && io::lower(known.argument) == io::lower(*saved.sensor);
  });
}

void test_lock(const platform::Settings& settings, const Dialogue& dialogue) {
  if (!dialogue.agrees("Try a lock now? Unlock with your password, as usual.")) return;
  const desktop::Trial trial =
      dialogue.unattended ? desktop::try_lock(settings) : desktop::try_lock_and_unlock(settings);
  if (trial.sleep_trouble) print_message("Warning: " + *trial.sleep_trouble);
  if (!dialogue.unattended && !dialogue.agrees("Did it ask for your password?"))
    throw Halt("set the lock screen to ask for it, or name another locker with --locker");
  print_message("The lock works.");
}

bool offer_file(const fs::path& file, const std::string& purpose, const std::string& text,
                const Dialogue& dialogue) {
  const char* const kept = setup::holds_users_text(file) ? " Yours is kept beside it." : "";
  if (!dialogue.agrees(fmt::format("Write {}, which {}?{}", file.string(), purpose, kept)))
    return false;
  if (const auto aside = setup::put_file(file, text))
    print_message("Yours is now " + aside->string());
  return true;
}

/// Gives whether the desktop will start the guard.
bool offer_starter(Starter starter, const fs::path& program, const Dialogue& dialogue) {
  if (starter == Starter::autostart) {
    return offer_file(setup::autostart_file(), "starts it with your desktop",
                      setup::autostart_text(program), dialogue);
  }
  const std::string line = setup::sway_line(program);
  if (!dialogue.agrees(fmt::format("Add `{}` to {}?", line, setup::sway_file().string())))
    return false;
  setup::put_line(setup::sway_file(), line, setup::kSwayStart);
  return true;
}

/// Gives the desktop, unless none was needed.
std::optional<desktop::Desktop> try_out(const SetupArguments& arguments,
                                        const GuardOptions& options, bool may_lock) {
  if (!arguments.no_pulse_test) setup::show_pulse(options, arguments.listen_s, arguments.dialogue);
  if (arguments.starter && arguments.no_lock_test) return std::nullopt;
  const platform::Settings locking{
      .session = options.actions.session, .command = {}, .locker = options.actions.locker.words()};
  desktop::Desktop found = desktop::find_desktop(locking);
  print_message(fmt::format("Desktop: {}session {}, locked by {}.",
                            found.name.empty() ? "" : found.name + ", ", found.session,
                            found.locker));
  if (!arguments.no_lock_test && may_lock) test_lock(locking, arguments.dialogue);
  return found;
}

void unpair(const std::string& address) try {
  platform::forget_sensor(address);
} catch (const io::InputError& error) {
  print_message(fmt::format("If {0} is still paired, `bluetoothctl remove {0}` ends that ({1}).",
                            address, error.what()));
}

void install(const SetupArguments& arguments, const Policy& policy, bool may_lock) {
  const Dialogue& dialogue = arguments.dialogue;
  const fs::path program = own_program();
  setup::check_program(program);

  // What was saved before stays, but for the sensor, which is looked for afresh.
  GuardOptions saved = Policy().defaults_under({setup_file()});
  saved.sensor.reset();
  GuardOptions given = arguments.options;
  given.actions.session = "";
  saved = given.over(saved);
  const bool bonds = pick_sensor(saved, policy, dialogue);
  const std::string settings_text = saved.as_toml();
  const GuardOptions options = in_effect(saved, policy);
  if (bonds && !dialogue.agrees("Pair this computer with " + *saved.sensor + " over Bluetooth?"))
    throw Halt("the guard needs that");
  std::optional<desktop::Desktop> found;
  try {
    found = try_out(arguments, options, may_lock);
    if (!offer_file(setup_file(), "holds its settings", settings_text, dialogue))
      throw Halt("nothing was installed");
  } catch (const std::exception&) {
    if (bonds && !arguments.no_pulse_test) unpair(*saved.sensor);
    throw;
  }
  if (bonds) setup::put_file(bond_note(*saved.sensor), "");
  if (offer_file(setup::unit_file(), "restarts the guard if it fails", setup::unit_text(program),
                 dialogue))
    desktop::reload_units();
  const Starter starter =
      arguments.starter.value_or(found && found->is_sway ? Starter::sway : Starter::autostart);
  const bool is_sure = arguments.starter || starter == Starter::sway || found->autostarts;
  if (!offer_starter(starter, program, dialogue) || !is_sure) {
    print_message(fmt::format("Your desktop may not start the guard. Have it run `{} start`.",
                              program.string()));
  }
}

void start() {
  start_guard();
  print_message("The guard is running. `samepulse status` says how it stands.");
}

/// Only a no leaves off a guard that we stopped.
void start_again(const Dialogue& dialogue, const std::string& question) {
  bool agreed = true;
  try {
    agreed = dialogue.agrees(question + " It may lock the screen first.");
  } catch (const io::InputError& silence) {
    print_message(fmt::format("samepulse: {}", silence.what()));
  }
  if (agreed) start();
}

void set_up(const SetupArguments& arguments, const Policy& policy) {
  const Dialogue& dialogue = arguments.dialogue;
  require_seat();
  const bool was_running = desktop::StatusFile::keeper().has_value();
  if (was_running && !policy.allows_stop()) {
    install(arguments, policy, false);
    return print_message("The new settings hold from the guard's next start.");
  }
  if (was_running) start_guard_if_interrupted();
  if (policy.allows_stop()) stop_any_guard(policy, dialogue);
  try {
    // Its end has locked the screen, and nobody may be there to unlock it.
    install(arguments, policy, !(was_running && dialogue.unattended));
  } catch (const std::exception& error) {
    if (!was_running) throw;
    print_message(fmt::format("samepulse: {}", error.what()));
    start_again(dialogue, "Start the guard again, as it was set up?");
    throw Halt("setup didn't finish");
  }
  if (arguments.no_start) return;
  if (was_running) return start_again(dialogue, "Start the guard now? Keep the sensor on.");
  if (dialogue.agrees("Start the guard now? Keep the sensor on.")) start();
}

void forget_bonds(const Dialogue& dialogue) {
  const std::string prefix = bond_note("").filename();
  std::error_code no_folder;
  for (const auto& note : fs::directory_iterator(setup_file().parent_path(), no_folder)) {
    const std::string name = note.path().filename();
    if (!name.starts_with(prefix) || !setup::is_ours(note)) continue;
    const std::string address = name.substr(prefix.size());
    if (dialogue.agrees("Unpair " + address + "?")) unpair(address);
    setup::take_file_out(note);
  }
}

/// In the opposite order, so that each folder is empty by the time that its maker goes.
void remove(const Dialogue& dialogue, const Policy& policy) {
  require_leave_to_stop(policy);
  std::vector<fs::path> lines = setup::sway_files();
  std::erase_if(lines, std::not_fn(setup::has_our_line));
  std::vector files{setup::autostart_file(), setup::unit_file(), setup_file()};
  std::erase_if(files, std::not_fn(setup::is_ours));
  if (lines.empty() && files.empty()) return print_message("Setup has installed nothing here.");

  stop_any_guard(policy, dialogue);
  for (const fs::path& file : lines) {
    if (dialogue.agrees(fmt::format("Take our line out of {}?", file.string())))
      setup::take_line_out(file, setup::kSwayStart);
  }
  forget_bonds(dialogue);
  for (const fs::path& file : files) {
    if (!dialogue.agrees(fmt::format("Remove {}?", file.string()))) continue;
    if (const auto aside = setup::take_file_out(file))
      print_message("You had changed it, so it is kept as " + aside->string());
    if (platform::may_exist(file)) print_message("Your own is back in its place.");
  }
  desktop::reload_units();
}

terminal::Exit run_setup(const SetupArguments& arguments) try {
  const Policy policy = Policy::installed();
  arguments.remove ? remove(arguments.dialogue, policy) : set_up(arguments, policy);
  return terminal::Exit::ok;
} catch (const Halt& halt) {
  print_message(fmt::format("samepulse: {}", halt.what()));
  return terminal::Exit::refused;
} catch (const platform::ActionError& error) {
  print_message(fmt::format("samepulse: {}", error.what()));
  return terminal::Exit::refused;
}

}  // namespace

void add_setup(terminal::Command program) {
  const auto arguments = std::make_shared<SetupArguments>();
  GuardOptions& options = arguments->options;
  auto command = program.subcommand("setup", "Find a sensor, and have it guard your desktop");
  command.flag("--remove", arguments->remove, "Stop the guard, and undo all that setup did");
  command.flag("--yes", arguments->dialogue.unattended, "Ask nothing, and agree to each change");
  command.text("--sensor", options.sensor, "A serial port or a Bluetooth address. Default: look");
  command.choice<std::optional<Starter>, Starter>(
      "--start-by", arguments->starter,
      {{"autostart", Starter::autostart}, {"sway", Starter::sway}},
      "An autostart entry, or a line in sway's config. Default: what the desktop needs");
  command.number("--seconds", arguments->listen_s, {10, 60}, "How long to show the pulse");
  command.flag("--no-pulse-test", arguments->no_pulse_test, "Don't open the sensor");
  command.flag("--no-lock-test", arguments->no_lock_test, "Don't try a lock");
  command.flag("--no-start", arguments->no_start, "Leave the guard's start to the next login");
  add_locker_flags(command, options.actions.locker);
  command.choice("--security", options.security, security_words(), "As for guard");
  add_serial_flags(command, options.serial);
  add_read_flags(command, options.read);
  add_pauses_flag(command, options.read);
  command.runs([arguments, command] {
    arguments->options.note_given(command);
    return run_setup(*arguments);
  });
}

}  // namespace samepulse::cli
