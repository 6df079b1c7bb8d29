#include "platform/bluetooth/objects.hpp"

#include <systemd/sd-bus.h>

#include <string_view>

namespace samepulse::platform::bluetooth {
namespace {

constexpr const char* kObjectManager = "org.freedesktop.DBus.ObjectManager";

std::optional<Object::Kind> kind_of(std::string_view interface) {
  if (interface == "org.bluez.Adapter1") return Object::Kind::adapter;
  if (interface == "org.bluez.Device1") return Object::Kind::device;
  if (interface == "org.bluez.GattCharacteristic1") return Object::Kind::characteristic;
  return std::nullopt;
}

/// These give an empty value where the message holds something else.
std::string read_text(sd_bus_message* message, char type = 's') {
  const char* text = nullptr;
  return sd_bus_message_read_basic(message, type, static_cast<void*>(&text)) > 0 ? text : "";
}

std::vector<std::string> read_texts(sd_bus_message* message) {
  std::vector<std::string> texts;
  if (sd_bus_message_enter_container(message, 'a', "s") <= 0) return texts;
  while (sd_bus_message_at_end(message, 0) == 0) texts.push_back(read_text(message));
  sd_bus_message_exit_container(message);
  return texts;
}

bool read_flag(sd_bus_message* message) {
  int flag = 0;
  return sd_bus_message_read(message, "b", &flag) > 0 && flag != 0;
}

/// Calls `read` within the container that comes next, and passes over what that leaves unread.
bool within(sd_bus_message* message, const auto& read) {
  if (sd_bus_message_enter_container(message, 0, nullptr) <= 0) return false;
  read();
  while (sd_bus_message_at_end(message, 0) == 0 && sd_bus_message_skip(message, nullptr) >= 0) {
  }
  return sd_bus_message_exit_container(message) >= 0;
}

/// Calls `read` with each key of a dictionary, and the message at its value.
void for_each_entry(sd_bus_message* message, char key_type, const auto& read) {
  within(message, [&] {
    while (within(message, [&] { read(read_text(message, key_type)); })) {
    }
  });
}

void read_property(sd_bus_message* message, std::string_view name, Object& object, Heard& heard) {
  if (name == "Powered") object.powered = read_flag(message);
  if (name == "Address") object.address = read_text(message);
  if (name == "Name") object.name = read_text(message);
  if (name == "UUIDs") object.uuids = read_texts(message);
  if (name == "Connected") object.connected = read_flag(message);
  if (name == "ServicesResolved") object.services_resolved = read_flag(message);
  if (name == "Paired") object.paired = read_flag(message);
  if (name == "Bonded") object.bonded = read_flag(message);
  if (name == "UUID") object.uuid = read_text(message);
  if (name == "NotifyAcquired") object.can_be_acquired = true;
  if (std::int16_t dbm = 0; name == "RSSI" && sd_bus_message_read(message, "n", &dbm) > 0)
    heard.strength_dbm = object.strength_dbm = dbm;
  const void* bytes = nullptr;
  std::size_t size = 0;
  if (name == "Value" && sd_bus_message_read_array(message, 'y', &bytes, &size) > 0 && size > 0)
    heard.value.emplace(static_cast<const char*>(bytes), size);
}

void read_properties(sd_bus_message* message, Object& object, Heard& heard) {
  for_each_entry(message, 's', [&](const std::string& name) {
    within(message, [&] { read_property(message, name, object, heard); });
  });
}

void read_interfaces(sd_bus_message* message, const std::string& path, Objects& objects) {
  for_each_entry(message, 's', [&](const std::string& interface) {
    // What an object is found with is old.
    Heard ignored;
    if (const auto kind = kind_of(interface))
      read_properties(message, objects[path] = {.kind = *kind}, ignored);
  });
}

}  // namespace

Objects read_objects(sd_bus_message* reply) {
  Objects objects;
  for_each_entry(reply, 'o',
                 [&](const std::string& path) { read_interfaces(reply, path, objects); });
  return objects;
}

Heard apply_signal(sd_bus_message* signal, Objects& objects) {
  Heard heard{sd_bus_message_get_path(signal)};
  if (sd_bus_message_is_signal(signal, kObjectManager, "InterfacesAdded") > 0) {
    read_interfaces(signal, read_text(signal, 'o'), objects);
  } else if (sd_bus_message_is_signal(signal, kObjectManager, "InterfacesRemoved") > 0) {
    const std::string path = read_text(signal, 'o');
    for (const std::string& interface : read_texts(signal)) {
      if (kind_of(interface)) objects.erase(path);
    }
  } else if (sd_bus_message_is_signal(signal, "org.freedesktop.DBus.Properties",
                                      "PropertiesChanged") > 0) {
    const auto found = objects.find(heard.path);
    if (found == objects.end() || kind_of(read_text(signal)) != found->second.kind) return heard;
    read_properties(signal, found->second, heard);
    for (const std::string& gone : read_texts(signal)) {
      if (gone == "RSSI") found->second.strength_dbm.reset();
    }
  }
  return heard;
}

}  // namespace samepulse::platform::bluetooth
