#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "io/descriptor.hpp"
#include "platform/bluetooth/objects.hpp"

struct sd_bus;

namespace samepulse::platform::bluetooth {

/// The message is for people: a cause, and the next step.
class Error : public std::runtime_error {
 public:
  enum class Outlook { may_pass, needs_a_person };

  Error(Outlook outlook, const std::string& message, std::string_view code = {})
      : std::runtime_error(message), outlook_(outlook), code_(code) {}

  [[nodiscard]] bool may_pass() const { return outlook_ == Outlook::may_pass; }
  /// Whether a call failed with org.bluez.Error.`name`.
  [[nodiscard]] bool is(const std::string& name) const {
    return code_ == "org.bluez.Error." + name;
  }

 private:
  Outlook outlook_;
  std::string code_;
};

/// One connection to one run of bluetoothd, on the system bus, for one thread. BlueZ ends a
/// client's scans and subscriptions when this goes. Every call but `disconnect` throws `Error`.
class Bluez {
 public:
  struct Listener {
    /// Only ever from the owner of the name org.bluez.
    std::function<void(const Heard&)> heard = [](const Heard&) {};
    /// Once it says no, every wait throws.
    std::function<bool()> goes_on = [] { return true; };
  };

  explicit Bluez(Listener listener);
  Bluez(const Bluez&) = delete;
  Bluez& operator=(const Bluez&) = delete;

  [[nodiscard]] const Objects& objects() const { return objects_; }
  /// The paths of those that are switched on. Throws if there is none.
  [[nodiscard]] std::vector<std::string> adapters() const;

  /// Follows the signals until something has come true, and returns whether it did in time.
  bool wait_until(const std::function<bool()>& condition, double within_s);
  /// Every wait then calls `read` when that has input, or has been closed.
  void watch(int descriptor, std::function<void()> read);

  /// For Low Energy devices whose address begins so. Each advertisement then gives a strength.
  void start_scan(const std::string& adapter, const std::string& address = "");
  void stop_scan(const std::string& adapter);
  void connect(const std::string& device, double within_s);
  /// It ends an attempt to connect, too.
  void disconnect(const std::string& device) noexcept;
  /// With no code to compare, since a sensor has no display.
  void pair(const std::string& device, double within_s);
  /// With its bond.
  void remove(const std::string& device);
  /// Its notifications then come as signals, which every user of the bus can hear.
  void start_notify(const std::string& characteristic);
  /// They come on this socket instead, a message each, and nobody else can subscribe.
  io::Descriptor acquire_notify(const std::string& characteristic);
  void write(const std::string& characteristic, std::string_view bytes);

 private:
  using Message = std::unique_ptr<sd_bus_message, sd_bus_message* (*)(sd_bus_message*)>;

  void find_owner();
  void subscribe();
  void hear(sd_bus_message* signal);
  int answer_as_agent(sd_bus_message* question);
  template <typename... Values>
  Message request(const std::string& path, const char* interface, const char* method,
                  const char* types, Values... values);
  Message call(const Message& request, double within_s);

  Listener listener_;
  std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
  /// BlueZ's unique name. Anyone may send us a signal, but not under this name.
  std::string owner_;
  bool has_gone_ = false;
  Objects objects_;
  /// The device that is being paired, if one is.
  std::string pairing_;
  int watched_ = -1;
  std::function<void()> read_watched_;
};

}  // namespace samepulse::platform::bluetooth
