#include "platform/sensors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "cli/json_line.hpp"

namespace samepulse::cli {
namespace {

using platform::FoundSensor;

struct SensorsArguments {
  double scan_s = 5;
  bool all = false;
  bool json = false;
};

std::string as_json(const FoundSensor& sensor) {
  constexpr std::array kKinds{"port", "polar", "uart", "heart_rate", "unknown"};
  JsonValue strength = nullptr;
  if (sensor.strength_dbm) strength = static_cast<double>(*sensor.strength_dbm);
  return json_line({{"sensor", sensor.argument},
                    {"name", sensor.name},
                    {"kind", std::string(kKinds.at(static_cast<std::size_t>(sensor.kind)))},
                    {"usable", sensor.usable},
                    {"detail", sensor.detail},
                    {"bonded", sensor.bonded},
                    {"strength_dbm", strength}});
}

std::string as_text(const FoundSensor& sensor) {
  return fmt::format("{:<8}  {}  {}{}{}\n{:10}{}", sensor.usable ? "usable" : "unusable",
                     sensor.argument, sensor.name.empty() ? "(no name)" : sensor.name,
                     sensor.strength_dbm ? fmt::format(", {} dBm", *sensor.strength_dbm) : "",
                     sensor.bonded ? ", bonded" : "", "", sensor.detail);
}

terminal::Exit run_sensors(const SensorsArguments& arguments) {
  auto [sensors, bluetooth_trouble] = platform::find_sensors(arguments.scan_s);
  const std::size_t hidden = std::erase_if(sensors, [&](const FoundSensor& sensor) {
    return sensor.kind == FoundSensor::Kind::unknown && !arguments.all;
  });
  for (const FoundSensor& sensor : sensors)
    terminal::print_result(arguments.json ? as_json(sensor) : as_text(sensor));
  if (bluetooth_trouble) terminal::print_message("samepulse: " + *bluetooth_trouble);
  if (hidden > 0)
    terminal::print_message(fmt::format("Other Bluetooth devices, which --all lists: {}", hidden));
  if (std::ranges::any_of(sensors, &FoundSensor::usable)) return terminal::Exit::ok;
  if (!bluetooth_trouble) {
    terminal::print_message(
        "No sensor can be used. Plug one in, or take it off its charger, turn it on, and close any "
        "phone app that is connected to it.");
  }
  return terminal::Exit::refused;
}

}  // namespace

void add_sensors(terminal::Command program) {
  const auto arguments = std::make_shared<SensorsArguments>();
  auto command =
      program.subcommand("sensors", "List the serial ports and the Bluetooth sensors in reach");
  command.number("--seconds", arguments->scan_s, {1, 120}, "How long to listen for Bluetooth");
  command.flag("--all", arguments->all, "List Bluetooth devices that announce no pulse, too");
  command.flag("--json", arguments->json, "Print a JSON object for each sensor");
  command.runs([arguments] { return run_sensors(*arguments); });
}

}  // namespace samepulse::cli
