#pragma once

#include "platform/serial_port.hpp"

/// The live sensors, on serial ports and over Bluetooth.
namespace samepulse::platform {

struct FoundSensor {
  /// `unknown` is any other Bluetooth device. It may still have a service that it doesn't announce.
  enum class Kind { port, polar, uart, heart_rate, unknown };

  /// The port's path or the Bluetooth address, as `open_sensor` takes it.
  std::string argument;
  /// Fit to print, and perhaps empty.
  std::string name;
  Kind kind = Kind::unknown;
  bool usable = false;
  /// What it is, or why it can't be used and the next step.
  std::string detail{};
  bool bonded = false;
  std::optional<int> strength_dbm{};
};

struct FoundSensors {
  /// The usable ones come first.
  std::vector<FoundSensor> sensors;
  /// Why none could be looked for over Bluetooth, and the next step.
  std::optional<std::string> bluetooth_trouble;
};

/// It opens no port, and connects to nothing.
FoundSensors find_sensors(double scan_s = 5);
std::vector<FoundSensor> find_ports(const std::filesystem::path& devices = "/dev");

/// Such as A0:9E:1A:12:34:56, in either case.
bool is_bluetooth_address(std::string_view argument);
/// Whether it names a serial port or a Bluetooth sensor.
bool is_live_sensor(const std::string& argument);

/// As `open_serial_port` or `open_bluetooth_sensor` does.
std::unique_ptr<io::Source> open_sensor(const std::string& argument,
                                        const io::ReadOptions& options = {},
                                        const SerialOptions& serial = {});

/// Ends this computer's bond with a Bluetooth sensor, if it has one. Throws `InputError`.
void forget_sensor(const std::string& address);

}  // namespace samepulse::platform
