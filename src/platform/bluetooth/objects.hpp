#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

struct sd_bus_message;

namespace samepulse::platform::bluetooth {

/// What matters of the properties of one of BlueZ's objects.
struct Object {
  enum class Kind { adapter, device, characteristic };

  Kind kind = Kind::adapter;
  bool powered = false;

  /// In upper case.
  std::string address{};
  /// As the device sent it.
  std::string name{};
  /// Of its services, in lower case: those that it announces, or showed when it was connected.
  std::vector<std::string> uuids{};
  bool connected = false;
  bool services_resolved = false;
  bool paired = false;
  /// An older BlueZ has only `paired`.
  std::optional<bool> bonded{};
  /// Of its last advertisement. BlueZ has one only during a scan, and none for a connection.
  std::optional<int> strength_dbm{};

  std::string uuid{};
  /// Whether BlueZ can hand its notifications to one client alone.
  bool can_be_acquired = false;

  [[nodiscard]] bool is_bonded() const { return bonded.value_or(paired); }
};

/// By path. A device's path begins with its adapter's, and a characteristic's with its device's.
using Objects = std::map<std::string, Object>;

inline std::string adapter_of(const std::string& device) {
  return device.substr(0, device.rfind('/'));
}

/// What a signal brings that is an event, and no state.
struct Heard {
  std::string path;
  /// BlueZ signals each notification, even one that repeats the last.
  std::optional<std::string> value{};
  std::optional<int> strength_dbm{};
};

/// From the reply to `GetManagedObjects`.
Objects read_objects(sd_bus_message* reply);
/// Follows `InterfacesAdded`, `InterfacesRemoved` or `PropertiesChanged`, and no other signal.
Heard apply_signal(sd_bus_message* signal, Objects& objects);

}  // namespace samepulse::platform::bluetooth
