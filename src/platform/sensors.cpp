#include "platform/sensors.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "io/input_error.hpp"
#include "io/words.hpp"
#include "platform/bluetooth/bluez.hpp"
#include "platform/bluetooth/scan.hpp"
#include "platform/bluetooth/source.hpp"

namespace samepulse::platform {

std::vector<FoundSensor> find_ports(const std::filesystem::path& devices) {
  using std::filesystem::directory_iterator;
  std::error_code ignored;
  // By the device. Its name under by-id stays the same when it is plugged in again, so that wins.
  std::map<std::filesystem::path, std::filesystem::path> ports;
  for (const auto& entry : directory_iterator(devices, ignored)) {
    if (io::among(entry.path().filename().string(), "ttyACM* ttyUSB* rfcomm*"))
      ports[std::filesystem::canonical(entry, ignored)] = entry;
  }
  for (const auto& entry : directory_iterator(devices / "serial/by-id", ignored))
    ports[std::filesystem::canonical(entry, ignored)] = entry;

  std::vector<FoundSensor> found;
  for (const auto& [device, path] : ports) {
    if (!is_serial_port(device)) continue;
    const bool readable = ::access(device.c_str(), R_OK) == 0;
    found.push_back({path.string(), io::printable(device.filename().string()),
                     FoundSensor::Kind::port, readable,
                     readable ? "a serial port"
                              : "can't be opened: join the group 'dialout', and log in again"});
  }
  return found;
}

FoundSensors find_sensors(double scan_s) {
  FoundSensors found{find_ports(), std::nullopt};
  try {
    std::ranges::move(bluetooth::scan(scan_s), std::back_inserter(found.sensors));
  } catch (const bluetooth::Error& error) {
    found.bluetooth_trouble = error.what();
  }
  std::vector<FoundSensor> ordered;
  for (const bool usable : {true, false}) {
    std::ranges::copy_if(found.sensors, std::back_inserter(ordered),
                         [usable](const FoundSensor& sensor) { return sensor.usable == usable; });
  }
  return {ordered, found.bluetooth_trouble};
}

bool is_bluetooth_address(std::string_view argument) {
  return std::ranges::equal(argument, std::string_view("00:00:00:00:00:00"),
                            [](unsigned char given, char form) {
                              return form == ':' ? given == ':' : std::isxdigit(given) != 0;
                            });
}

bool is_live_sensor(const std::string& argument) {
  return is_bluetooth_address(argument) || is_serial_port(argument);
}

std::unique_ptr<io::Source> open_sensor(const std::string& argument, const io::ReadOptions& options,
                                        const SerialOptions& serial) {
  if (!is_bluetooth_address(argument)) return open_serial_port(argument, options, serial);
  return open_bluetooth_sensor(argument, options, serial.longest_silence_s);
}

void forget_sensor(const std::string& address) try {
  bluetooth::Bluez bluez({});
  // A copy, since each removal changes them.
  for (const auto& [path, object] : bluetooth::Objects(bluez.objects())) {
    if (object.kind == bluetooth::Object::Kind::device &&
        io::lower(object.address) == io::lower(address))
      bluez.remove(path);
  }
} catch (const bluetooth::Error& error) {
  throw io::InputError(address + ": " + error.what());
}

}  // namespace samepulse::platform
