#pragma once

#include <systemd/sd-bus.h>

#include <chrono>
#include <functional>
#include <list>

#include "io/owned.hpp"
#include "platform/settings.hpp"

namespace samepulse::platform::desktop {

/// The service answered that the thing asked about isn't there.
class NotThere : public ActionError {
 public:
  using ActionError::ActionError;
};

/// A connection to D-Bus, for one thread at a time. Every call may throw `ActionError`.
class Bus {
 public:
  enum class Kind { system, user };
  using Message = io::Owned<sd_bus_message, sd_bus_message_unref>;
  using Hear = std::function<void(sd_bus_message*)>;

  /// In a match of signals, null is any.
  struct Member {
    const char* owner;
    const char* path;
    const char* interface;
    const char* name;
  };

  /// Neither this nor any call waits longer than `patience`.
  Bus(Kind kind, std::chrono::seconds patience);

  template <typename... Values>
  Message request(const Member& method, const char* types = "", Values... values) {
    sd_bus_message* made = nullptr;
    check(sd_bus_message_new_method_call(bus_.get(), &made, method.owner, method.path,
                                         method.interface, method.name));
    Message message(made);
    check(sd_bus_message_append(made, types, values...));
    return message;
  }
  Message call(const Message& request);
  template <typename... Values>
  Message call(const Member& method, const char* types = "", Values... values) {
    return call(request(method, types, values...));
  }
  /// Wants no reply.
  void send(const Member& method);

  void on_signal(const Member& signal, Hear hear);
  /// Passes on the signals that have come, in order. With none, it waits up to `wait` for one.
  void dispatch(std::chrono::milliseconds wait = {});

  /// The unique name behind a well-known one, or else empty.
  std::string owner_of(const char* name);
  /// The name of its process, or else empty.
  std::string program_of(const std::string& owner);

  /// Gives the result of a call of sd-bus, unless that is an error.
  static int check(int result);
  /// Reads an array of strings.
  static std::vector<std::string> read_texts(sd_bus_message* message);

 private:
  std::list<Hear> listeners_;
  io::Owned<sd_bus, sd_bus_close_unref> bus_;
};

}  // namespace samepulse::platform::desktop
