#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/json_line.hpp"
#include "cli/sensor_check.hpp"
#include "core/guard/methods.hpp"
#include "io/video/models.hpp"
#include "platform/command.hpp"
#include "platform/logind.hpp"

namespace samepulse::cli {
namespace {

using Result = Finding::Result;

struct DoctorArguments {
  SensorCheck sensor;
  MethodChoice choice;
  ActionFlags actions;
  bool json = false;
};

Findings check_models(const MethodChoice& choice) {
  const auto for_guard = choice.load(models::Job::guard);
  guard::make_recogniser(for_guard.only(), {});
  const models::ModelSet for_match(models::Job::match, for_guard.method(), std::nullopt);
  return {{"models", Result::ok,
           fmt::format("{} and {} load", for_guard.only().kind, for_match.only().kind)}};
}

Findings check_camera(const video::Model& model) {
  if (!model.is_installed()) {
    return {{"camera", Result::skipped,
             fmt::format("{} is optional, and not installed: {}", model.name, model.how_to_add)}};
  }
  video::load_network(model);
  return {{"camera", Result::ok, fmt::format("{} loads", model.name)}};
}

Findings check_session(const std::optional<std::string>& session) {
  if (!session)
    return {{"lock", Result::skipped, "add --lock-session, which really locks the screen"}};
  platform::Logind logind(*session);
  if (logind.is_locked()) {
    throw platform::ActionError(
        fmt::format("session {} counts as locked already, so a lock can't be seen to take effect",
                    logind.session()));
  }
  Finding sleep{"suspend", Result::ok, "a suspend waits for the lock"};
  try {
    logind.delay_sleep();
  } catch (const platform::ActionError& error) {
    sleep = {"suspend", Result::warning,
             fmt::format("a suspend may not wait for the lock: {}", error.what())};
  }
  logind.lock_and_confirm();
  return {{"lock", Result::ok, fmt::format("session {} locked", logind.session())}, sleep};
}

Findings check_command(const std::vector<std::string>& command, const std::string& device) {
  if (command.empty()) return {};
  platform::find_program(command.front());
  platform::Child child(command, {device, "a test by samepulse doctor"});
  const auto deadline = std::chrono::steady_clock::now() + platform::kLockerAnswersWithin;
  while (!child.has_ended()) {
    if (std::chrono::steady_clock::now() > deadline)
      return {{"command", Result::ok, command.front() + " started, and is still running"}};
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (const auto failure = child.failure()) throw platform::ActionError(*failure);
  return {{"command", Result::ok, command.front() + " ran, and gave exit 0"}};
}

terminal::Exit run_doctor(const DoctorArguments& arguments) {
  const platform::Settings settings = arguments.actions.settings();
  bool failed = false;
  const auto run = [&](const std::string& check, const std::function<Findings()>& examine) {
    Findings findings;
    try {
      findings = examine();
    } catch (const std::exception& error) {
      findings = {{check, Result::failed, error.what()}};
    }
    for (const Finding& finding : findings) {
      constexpr std::array kWords{"ok", "warning", "failed", "skipped"};
      const std::string word = kWords.at(static_cast<std::size_t>(finding.result));
      failed = failed || finding.result == Result::failed;
      terminal::print_result(
          arguments.json
              ? json_line({{"check", finding.check}, {"result", word}, {"detail", finding.detail}})
              : fmt::format("{:<8} {:<8} {}", word, finding.check, finding.detail));
    }
  };
  run("models", [&] { return check_models(arguments.choice); });
  for (const video::Model& model : video::known_models())
    run("camera", [&] { return check_camera(model); });
  run("sensor", [&] { return check_sensor(arguments.sensor); });
  run("lock", [&] { return check_session(settings.session); });
  run("command",
      [&] { return check_command(settings.command, arguments.sensor.source.value_or("")); });
  return failed ? terminal::Exit::refused : terminal::Exit::ok;
}

}  // namespace

void add_doctor(terminal::Command program) {
  const auto arguments = std::make_shared<DoctorArguments>();
  auto command =
      program.subcommand("doctor", "Check the sensor, the models, and that a lock takes effect");
  command.text("SENSOR", arguments->sensor.source, "A serial port, or a recording of the sensor");
  command.number("--seconds", arguments->sensor.listen_s, {10, 600},
                 "How long to listen to a port");
  add_action_flags(command, arguments->actions);
  add_method_flags(command, arguments->choice);
  add_read_flags(command, arguments->sensor.read);
  add_serial_flags(command, arguments->sensor.serial);
  command.flag("--json", arguments->json, "Print a JSON object for each check");
  command.runs([arguments] { return run_doctor(*arguments); });
}

}  // namespace samepulse::cli
