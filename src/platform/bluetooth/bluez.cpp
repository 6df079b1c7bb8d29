#include "platform/bluetooth/bluez.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <systemd/sd-bus.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/session/link_report.hpp"
#include "io/owned.hpp"
#include "io/words.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::platform::bluetooth {
namespace {

using enum Error::Outlook;

constexpr const char* kBus = "org.freedesktop.DBus";
constexpr const char* kAdapter = "org.bluez.Adapter1";
constexpr const char* kDevice = "org.bluez.Device1";
constexpr const char* kCharacteristic = "org.bluez.GattCharacteristic1";
constexpr const char* kAgentManager = "org.bluez.AgentManager1";
constexpr const char* kAgentPath = "/samepulse/agent";
constexpr double kCallWithinS = 5;
constexpr int kTickMs = 100;

constexpr const char* kNotRunning =
    "Bluetooth isn't running: this computer needs an adapter, the package bluez, and `sudo "
    "systemctl start bluetooth`";
constexpr const char* kNoPermission =
    "you may not use Bluetooth: join its group with `sudo adduser $USER bluetooth`, and log in "
    "again";

std::uint64_t microseconds(double seconds) {
  return static_cast<std::uint64_t>(1e6 * seconds);
}

int check(int result) {
  if (result >= 0) return result;
  if (result == -EACCES || result == -EPERM) throw Error(needs_a_person, kNoPermission);
  throw Error(needs_a_person,
              fmt::format("Bluetooth needs the system's D-Bus, which can't be reached ({}): start "
                          "it with `sudo systemctl start dbus`",
                          std::strerror(-result)));
}

Error error_of(const sd_bus_error& error, std::string_view method) {
  if (sd_bus_error_has_name(&error, SD_BUS_ERROR_ACCESS_DENIED) != 0)
    return {needs_a_person, kNoPermission};
  if (sd_bus_error_has_names(&error, SD_BUS_ERROR_NAME_HAS_NO_OWNER,
                             SD_BUS_ERROR_SERVICE_UNKNOWN) != 0)
    return {needs_a_person, kNotRunning};
  return {may_pass,
          fmt::format("BlueZ's {} failed ({}): turn Bluetooth and the sensor off and on again",
                      method, io::printable(error.message != nullptr ? error.message : error.name)),
          error.name};
}

bool is_from(sd_bus_message* message, std::string_view name) {
  const char* const sender = sd_bus_message_get_sender(message);
  return sender != nullptr && sender == name;
}

}  // namespace

template <typename... Values>
Bluez::Message Bluez::request(const std::string& path, const char* interface, const char* method,
                              const char* types, Values... values) {
  sd_bus_message* made = nullptr;
  check(sd_bus_message_new_method_call(bus_.get(), &made, owner_.c_str(), path.c_str(), interface,
                                       method));
  Message message(made, sd_bus_message_unref);
  check(sd_bus_message_append(made, types, values...));
  return message;
}

/// Signals and packets go on being heard meanwhile, so that their times of arrival are true.
Bluez::Message Bluez::call(const Message& request, double within_s) {
  Message reply(nullptr, sd_bus_message_unref);
  const auto on_reply = [](sd_bus_message* message, void* kept, sd_bus_error* /*error*/) {
    static_cast<Message*>(kept)->reset(sd_bus_message_ref(message));
    return 1;
  };
  sd_bus_slot* slot = nullptr;
  check(sd_bus_call_async(bus_.get(), &slot, request.get(), on_reply, &reply,
                          microseconds(within_s)));
  const io::Owned<sd_bus_slot, sd_bus_slot_unref> pending(slot);
  // sd-bus makes up an error for a reply that is late.
  wait_until([&reply] { return reply != nullptr; }, HUGE_VAL);
  if (const sd_bus_error* error = sd_bus_message_get_error(reply.get()))
    throw error_of(*error, sd_bus_message_get_member(request.get()));
  if (!is_from(reply.get(), owner_)) throw Error(may_pass, "a reply didn't come from BlueZ");
  return reply;
}

Bluez::Bluez(Listener listener)
    : listener_(std::move(listener)), bus_(nullptr, sd_bus_close_unref) {
  sd_bus* bus = nullptr;
  check(sd_bus_open_system(&bus));
  bus_.reset(bus);
  check(sd_bus_set_method_call_timeout(bus, microseconds(kCallWithinS)));
  find_owner();
  subscribe();
  const Message reply = call(
      request("/", "org.freedesktop.DBus.ObjectManager", "GetManagedObjects", ""), kCallWithinS);
  objects_ = read_objects(reply.get());
}

/// A call to org.bluez itself would try to start it, which without an adapter hangs for 25 s.
void Bluez::find_owner() {
  sd_bus_error error{};
  const io::Owned<sd_bus_error, sd_bus_error_free> freed(&error);
  sd_bus_message* made = nullptr;
  const int result = sd_bus_call_method(bus_.get(), kBus, "/org/freedesktop/DBus", kBus,
                                        "GetNameOwner", &error, &made, "s", "org.bluez");
  const Message reply(made, sd_bus_message_unref);
  if (result < 0) throw error_of(error, "name");
  const char* owner = nullptr;
  check(sd_bus_message_read(made, "s", &owner));
  owner_ = owner;
}

void Bluez::subscribe() {
  const auto on_signal = [](sd_bus_message* signal, void* self, sd_bus_error* /*error*/) {
    static_cast<Bluez*>(self)->hear(signal);
    return 0;
  };
  const auto on_question = [](sd_bus_message* question, void* self, sd_bus_error* /*error*/) {
    return static_cast<Bluez*>(self)->answer_as_agent(question);
  };
  for (const std::string& rule :
       {fmt::format("type='signal',sender='{}'", owner_),
        fmt::format("type='signal',sender='{}',member='NameOwnerChanged',arg0='org.bluez'", kBus)})
    check(sd_bus_add_match(bus_.get(), nullptr, rule.c_str(), on_signal, this));
  check(sd_bus_add_object(bus_.get(), nullptr, kAgentPath, on_question, this));
}

void Bluez::hear(sd_bus_message* signal) {
  if (is_from(signal, kBus)) has_gone_ = true;
  if (is_from(signal, owner_)) listener_.heard(apply_signal(signal, objects_));
}

/// Where a desktop has no agent, BlueZ asks ours about every device. It agrees to one pairing.
int Bluez::answer_as_agent(sd_bus_message* question) {
  const char* device = "";
  const bool agrees =
      is_from(question, owner_) &&
      io::among(sd_bus_message_get_member(question), "RequestAuthorization RequestConfirmation") &&
      sd_bus_message_read(question, "o", &device) > 0 && device == pairing_;
  agrees ? sd_bus_reply_method_return(question, "")
         : sd_bus_reply_method_errorf(question, "org.bluez.Error.Rejected", "Rejected");
  return 1;
}

std::vector<std::string> Bluez::adapters() const {
  std::vector<std::string> paths;
  bool has_one = false;
  for (const auto& [path, object] : objects_) {
    has_one = has_one || object.kind == Object::Kind::adapter;
    if (object.kind == Object::Kind::adapter && object.powered) paths.push_back(path);
  }
  if (!paths.empty()) return paths;
  throw Error(needs_a_person,
              has_one ? "Bluetooth is switched off: turn it on in the desktop's settings, or with "
                        "`bluetoothctl power on`"
                      : "this computer has no Bluetooth adapter: plug one in, or use a sensor on a "
                        "serial port");
}

bool Bluez::wait_until(const std::function<bool()>& condition, double within_s) {
  const double until_s = boot_time_s() + within_s;
  // One message at a time, so that a reply is read before the signals that came after it.
  while (!condition()) {
    if (has_gone_) throw Error(may_pass, kNotRunning);
    if (!listener_.goes_on()) throw Error(may_pass, "it is no longer wanted");
    if (boot_time_s() >= until_s) return false;
    const bool is_busy = check(sd_bus_process(bus_.get(), nullptr)) > 0;
    const auto events = static_cast<std::int16_t>(check(sd_bus_get_events(bus_.get())));
    std::array<pollfd, 2> waiting{{{sd_bus_get_fd(bus_.get()), events, 0}, {watched_, POLLIN, 0}}};
    if (::poll(waiting.data(), waiting.size(), is_busy ? 0 : kTickMs) > 0 &&
        waiting[1].revents != 0)
      read_watched_();
  }
  return true;
}

void Bluez::watch(int descriptor, std::function<void()> read) {
  watched_ = descriptor;
  read_watched_ = std::move(read);
}

void Bluez::start_scan(const std::string& adapter, const std::string& address) {
  // Without a filter, BlueZ signals only changes of 8 dB.
  call(request(adapter, kAdapter, "SetDiscoveryFilter", "a{sv}", address.empty() ? 2 : 3,
               "Transport", "s", "le", "RSSI", "n", static_cast<int>(session::kLeastStrengthDbm),
               "Pattern", "s", address.c_str()),
       kCallWithinS);
  call(request(adapter, kAdapter, "StartDiscovery", ""), kCallWithinS);
}

void Bluez::stop_scan(const std::string& adapter) {
  call(request(adapter, kAdapter, "StopDiscovery", ""), kCallWithinS);
}

void Bluez::connect(const std::string& device, double within_s) {
  call(request(device, kDevice, "Connect", ""), within_s);
}

void Bluez::disconnect(const std::string& device) noexcept {
  sd_bus_call_method(bus_.get(), owner_.c_str(), device.c_str(), kDevice, "Disconnect", nullptr,
                     nullptr, "");
}

/// Without an agent, BlueZ doesn't keep the keys, and may refuse to pair at all.
void Bluez::pair(const std::string& device, double within_s) {
  call(request("/org/bluez", kAgentManager, "RegisterAgent", "os", kAgentPath, "NoInputNoOutput"),
       kCallWithinS);
  pairing_ = device;
  // After a failure the caller drops this connection, which ends the agent and the pairing.
  call(request(device, kDevice, "Pair", ""), within_s);
  pairing_.clear();
  call(request("/org/bluez", kAgentManager, "UnregisterAgent", "o", kAgentPath), kCallWithinS);
}

void Bluez::remove(const std::string& device) {
  call(request(adapter_of(device), kAdapter, "RemoveDevice", "o", device.c_str()), kCallWithinS);
}

void Bluez::start_notify(const std::string& characteristic) {
  call(request(characteristic, kCharacteristic, "StartNotify", ""), kCallWithinS);
}

io::Descriptor Bluez::acquire_notify(const std::string& characteristic) {
  const Message reply =
      call(request(characteristic, kCharacteristic, "AcquireNotify", "a{sv}", 0), kCallWithinS);
  int socket = -1;
  check(sd_bus_message_read(reply.get(), "h", &socket));
  io::Descriptor own(::fcntl(socket, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  check(own >= 0 ? 0 : -errno);
  return own;
}

void Bluez::write(const std::string& characteristic, std::string_view bytes) {
  const Message message = request(characteristic, kCharacteristic, "WriteValue", "");
  check(sd_bus_message_append_array(message.get(), 'y', bytes.data(), bytes.size()));
  check(sd_bus_message_append(message.get(), "a{sv}", 1, "type", "s", "request"));
  call(message, kCallWithinS);
}

}  // namespace samepulse::platform::bluetooth
