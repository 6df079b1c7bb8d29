#include "platform/logind.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <systemd/sd-bus.h>

#include <cstring>
#include <thread>
#include <utility>

#include "io/owned.hpp"

namespace samepulse::platform {
namespace {

constexpr const char* kName = "org.freedesktop.login1";
constexpr const char* kManagerPath = "/org/freedesktop/login1";
constexpr const char* kManager = "org.freedesktop.login1.Manager";
constexpr const char* kSession = "org.freedesktop.login1.Session";
constexpr const char* kProperties = "org.freedesktop.DBus.Properties";
constexpr std::chrono::microseconds kCallWithin = std::chrono::seconds(5);

using Message = io::Owned<sd_bus_message, sd_bus_message_unref>;

int check(int result) {
  if (result >= 0) return result;
  throw ActionError(
      fmt::format("can't reach logind on the system bus: {}", std::strerror(-result)));
}

struct Method {
  const char* owner;
  const char* path;
  const char* interface;
  const char* name;
};

/// Calls a method whose arguments are all strings.
template <typename... Texts>
Message call(sd_bus* bus, const Method& method, Texts... texts) {
  sd_bus_error error{};
  sd_bus_message* reply = nullptr;
  if (sd_bus_call_method(bus, method.owner, method.path, method.interface, method.name, &error,
                         &reply, std::string(sizeof...(texts), 's').c_str(), texts...) >= 0) {
    return Message(reply);
  }
  const std::string text = fmt::format("logind's {} failed: {}", method.name,
                                       error.message != nullptr ? error.message : "no answer");
  const bool no_session =
      sd_bus_error_has_names(&error, "org.freedesktop.login1.NoSuchSession",
                             "org.freedesktop.login1.NoSessionForPID", SD_BUS_ERROR_UNKNOWN_OBJECT,
                             SD_BUS_ERROR_UNKNOWN_METHOD) != 0;
  sd_bus_error_free(&error);
  if (no_session) throw NoSuchSession(text);
  throw ActionError(text);
}

/// The new `LockedHint` in a `PropertiesChanged`, if it has one.
std::optional<bool> changed_hint(sd_bus_message* signal) {
  if (sd_bus_message_skip(signal, "s") < 0) return std::nullopt;
  if (sd_bus_message_enter_container(signal, 'a', "{sv}") < 0) return std::nullopt;
  while (sd_bus_message_enter_container(signal, 'e', "sv") > 0) {
    const char* name = nullptr;
    int locked = 0;
    if (sd_bus_message_read(signal, "s", &name) <= 0) break;
    if (std::string_view(name) == "LockedHint" &&
        sd_bus_message_read(signal, "v", "b", &locked) > 0)
      return locked != 0;
    if (sd_bus_message_skip(signal, "v") < 0 || sd_bus_message_exit_container(signal) < 0) break;
  }
  return std::nullopt;
}

}  // namespace

Logind::Logind(const std::string& session) : bus_(nullptr, sd_bus_close_unref) {
  sd_bus* bus = nullptr;
  check(sd_bus_open_system(&bus));
  bus_.reset(bus);
  check(sd_bus_set_method_call_timeout(bus, kCallWithin.count()));
  const char* const own = std::getenv("XDG_SESSION_ID");
  const std::string asked = !session.empty() ? session : own != nullptr && *own != 0 ? own : "auto";
  try {
    find_session(asked);
  } catch (const NoSuchSession&) {
    throw NoSuchSession(
        fmt::format("logind knows no {}: `loginctl list-sessions` shows the ids",
                    asked == "auto" ? "session of yours" : fmt::format("session '{}'", asked)));
  }
  subscribe();
}

void Logind::find_session(const std::string& session) {
  const char* text = nullptr;
  const Message found =
      call(bus_.get(), {kName, kManagerPath, kManager, "GetSession"}, session.c_str());
  check(sd_bus_message_read(found.get(), "o", &text));
  path_ = text;
  owner_ = sd_bus_message_get_sender(found.get());
  const Message id =
      call(bus_.get(), {owner_.c_str(), path_.c_str(), kProperties, "Get"}, kSession, "Id");
  check(sd_bus_message_read(id.get(), "v", "s", &text));
  session_ = text;
}

void Logind::subscribe() {
  const auto on_signal = [](sd_bus_message* signal, void* self, sd_bus_error* /*error*/) {
    static_cast<Logind*>(self)->hear(signal);
    return 0;
  };
  check(sd_bus_match_signal(bus_.get(), nullptr, owner_.c_str(), path_.c_str(), kProperties,
                            "PropertiesChanged", on_signal, this));
  check(sd_bus_match_signal(bus_.get(), nullptr, owner_.c_str(), kManagerPath, kManager,
                            "PrepareForSleep", on_signal, this));
}

void Logind::hear(sd_bus_message* signal) {
  if (sd_bus_message_is_signal(signal, kManager, "PrepareForSleep") > 0) {
    int starting = 1;
    sd_bus_message_read(signal, "b", &starting);
    news_.push_back(starting != 0 ? News::going_to_sleep : News::awake);
  } else if (const auto locked = changed_hint(signal)) {
    news_.push_back(*locked ? News::locked : News::unlocked);
  }
}

bool Logind::is_locked() {
  const Message reply =
      call(bus_.get(), {owner_.c_str(), path_.c_str(), kProperties, "Get"}, kSession, "LockedHint");
  int locked = 0;
  check(sd_bus_message_read(reply.get(), "v", "b", &locked));
  return locked != 0;
}

void Logind::ask_to_lock() {
  call(bus_.get(), {kName, kManagerPath, kManager, "LockSession"}, session_.c_str());
}

void Logind::lock_and_confirm() {
  ask_to_lock();
  const auto deadline = std::chrono::steady_clock::now() + kLockerAnswersWithin;
  while (!is_locked()) {
    if (std::chrono::steady_clock::now() > deadline) throw ActionError(unanswered());
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

std::string Logind::unanswered() const {
  return fmt::format(
      "session {} did not lock: its LockedHint stayed false. A screen locker must listen to logind "
      "and set it",
      session_);
}

void Logind::delay_sleep() {
  const Message reply = call(bus_.get(), {owner_.c_str(), kManagerPath, kManager, "Inhibit"},
                             "sleep", "samepulse", "Locks the session first", "delay");
  int descriptor = -1;
  check(sd_bus_message_read(reply.get(), "h", &descriptor));
  inhibitor_ = io::Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

std::vector<Logind::News> Logind::news(std::chrono::milliseconds wait) {
  const auto take_all = [this] {
    while (check(sd_bus_process(bus_.get(), nullptr)) > 0) {
    }
  };
  take_all();
  if (news_.empty() && wait.count() > 0) {
    const int result = sd_bus_wait(bus_.get(), std::chrono::microseconds(wait).count());
    if (result != -EINTR) check(result);
    take_all();
  }
  return std::exchange(news_, {});
}

}  // namespace samepulse::platform
