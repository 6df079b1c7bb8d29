#include "cli/settings/failed_start.hpp"

#include <unistd.h>

#include "cli/settings/settings_file.hpp"
#include "io/input_error.hpp"
#include "platform/actions.hpp"
#include "platform/command.hpp"
#include "platform/policy_file.hpp"

namespace samepulse::cli {
namespace {

struct Salvage {
  ActionFlags actions;
  /// No later file can undo it.
  bool must_tie = false;

  void take(const Setting::Table& settings) {
    for (const Setting& setting : settings) {
      if (const auto* table = std::get_if<Setting::Table>(&setting.value)) take(*table);
      if (takes(setting)) continue;
      for (const char* part : {"session", "lock-s", "lock_s", "floor"})
        must_tie = must_tie || setting.key.find(part) != std::string::npos;
    }
  }

  bool takes(const Setting& setting) try {
    return actions.take(setting);
  } catch (const io::InputError&) {
    return false;
  }
};

bool locks(const ActionFlags& actions, const std::string& why) try {
  platform::Actions(actions.settings(), {.trouble = terminal::print_message}).explain_end(why);
  return true;
} catch (const std::exception& failure) {
  if (actions.session.value_or("").empty())
    terminal::print_message(std::string("samepulse: nothing was locked: ") + failure.what());
  return false;
}

}  // namespace

ActionFlags salvage_actions(const ActionFlags& flags, const Files& files) {
  Salvage salvage;
  for (const auto& file : files) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(file, ignored) && ::access(file.c_str(), R_OK) == 0) {
      salvage.take(read_settings_leniently(file));
    } else if (platform::may_exist(file)) {
      salvage.must_tie = true;
    }
  }
  if (salvage.must_tie) salvage.actions.session = salvage.actions.session.value_or("");
  ActionFlags actions = flags.over(salvage.actions);
  for (CommandFlags* command : {&actions.locker, &actions.on_lock}) {
    if (!platform::is_program(command->program.value_or(""))) *command = {};
  }
  if (!actions.session) actions.locker = {};
  actions.enrol_within_s.reset();
  return actions;
}

void lock_if_it_fails(const ActionFlags& flags, const Files& files,
                      const std::function<void()>& load) try {
  load();
} catch (const std::exception& error) {
  ActionFlags actions = salvage_actions(flags, files);
  // The session that is named may be what is wrong.
  if (!locks(actions, error.what()) && !actions.session.value_or("").empty()) {
    actions.session = "";
    locks(actions, error.what());
  }
  throw;
}

}  // namespace samepulse::cli
