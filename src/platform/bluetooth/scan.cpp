#include "platform/bluetooth/scan.hpp"

#include <algorithm>
#include <tuple>

#include "io/words.hpp"
#include "platform/bluetooth/bluez.hpp"
#include "platform/bluetooth/services.hpp"

namespace samepulse::platform::bluetooth {
namespace {

using Kind = FoundSensor::Kind;

/// Polar's sensors announce only the heart rate, and its chest straps have its service but no PPG.
/// So their names tell more.
Kind kind_of(const Object& device) {
  const auto offers = [&device](std::string_view uuid) {
    return std::ranges::count(device.uuids, uuid) > 0;
  };
  if (device.name.starts_with("Polar Sense") || device.name.starts_with("Polar OH1") ||
      (offers(kPolarService) && !device.name.starts_with("Polar ")))
    return Kind::polar;
  if (offers(kUartService)) return Kind::uart;
  return offers(kHeartRateService) ? Kind::heart_rate : Kind::unknown;
}

std::string detail_of(Kind kind) {
  if (kind == Kind::polar) return "Polar: the pulse and motion";
  if (kind == Kind::uart) return "serial lines over Nordic UART";
  if (kind == Kind::heart_rate) return kOnlyHeartRate;
  return "announces no pulse wave: `samepulse doctor ADDRESS` connects to it, and looks further";
}

}  // namespace

std::vector<FoundSensor> scan(double for_s) {
  Bluez bluez({});
  for (const std::string& adapter : bluez.adapters()) bluez.start_scan(adapter);
  bluez.wait_until([] { return false; }, for_s);

  std::vector<FoundSensor> found;
  for (const auto& [path, device] : bluez.objects()) {
    if (device.kind != Object::Kind::device) continue;
    const Kind kind = kind_of(device);
    const bool has_wave = kind == Kind::polar || kind == Kind::uart;
    const bool in_reach = device.connected || device.strength_dbm;
    if (!in_reach && !(has_wave && device.is_bonded())) continue;
    found.push_back({io::printable(device.address), io::printable(device.name), kind,
                     has_wave && in_reach, in_reach ? detail_of(kind) : kOutOfReach,
                     device.is_bonded(), device.strength_dbm});
  }
  std::ranges::sort(found, std::greater(), [](const FoundSensor& sensor) {
    return std::tie(sensor.usable, sensor.strength_dbm, sensor.argument);
  });
  // Each adapter has its own object for a device.
  std::vector<FoundSensor> once;
  for (FoundSensor& sensor : found) {
    if (std::ranges::count(once, sensor.argument, &FoundSensor::argument) == 0)
      once.push_back(std::move(sensor));
  }
  return once;
}

}  // namespace samepulse::platform::bluetooth
