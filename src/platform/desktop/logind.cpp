#include "platform/desktop/logind.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "io/words.hpp"

namespace samepulse::platform::desktop {
namespace {

constexpr const char* kName = "org.freedesktop.login1";
constexpr const char* kManagerPath = "/org/freedesktop/login1";
constexpr const char* kManager = "org.freedesktop.login1.Manager";
constexpr const char* kSession = "org.freedesktop.login1.Session";
constexpr const char* kProperties = "org.freedesktop.DBus.Properties";
constexpr std::chrono::seconds kCallWithin(5);

/// Reads a dictionary of properties. `take` reads a value, or gives false to pass it over.
void read_properties(sd_bus_message* message, const std::function<bool(std::string_view)>& take) {
  if (sd_bus_message_enter_container(message, 'a', "{sv}") < 0) return;
  while (sd_bus_message_enter_container(message, 'e', "sv") > 0) {
    const char* name = nullptr;
    if (sd_bus_message_read(message, "s", &name) <= 0) return;
    if (!take(name) && sd_bus_message_skip(message, "v") < 0) return;
    if (sd_bus_message_exit_container(message) < 0) return;
  }
}

bool read_flag(sd_bus_message* message) {
  int flag = 0;
  sd_bus_message_read(message, "v", "b", &flag);
  return flag != 0;
}

std::string_view read_text(sd_bus_message* message) {
  const char* text = "";
  sd_bus_message_read(message, "v", "s", &text);
  return text;
}

bool take_property(sd_bus_message* message, std::string_view name, Login& login) {
  const char* text = "";
  if (name == "Id") {
    login.id = read_text(message);
  } else if (name == "Class") {
    login.is_a_persons = read_text(message).starts_with("user");
  } else if (name == "Type") {
    login.graphical = io::among(read_text(message), "x11 wayland mir");
  } else if (name == "State") {
    login.closing = read_text(message) == "closing";
  } else if (name == "Active") {
    login.active = read_flag(message);
  } else if (name == "LockedHint") {
    login.locked_hint = read_flag(message);
  } else if (name == "User") {
    sd_bus_message_read(message, "v", "(uo)", &login.user, nullptr);
  } else if (name == "Seat") {
    sd_bus_message_read(message, "v", "(so)", &text, nullptr);
    login.on_seat = *text != 0;
  } else {
    return false;
  }
  return true;
}

}  // namespace

Logind::Logind() try : bus_(Bus::Kind::system, kCallWithin) {
  bus_.call({kName, kManagerPath, kManager, "ListSessions"});
  owner_ = bus_.owner_of(kName);
  if (owner_.empty()) throw ActionError("it has left the bus");
  bus_.on_signal({owner_.c_str(), nullptr, nullptr, nullptr},
                 [this](sd_bus_message* signal) { hear(signal); });
  const char* const named = std::getenv("XDG_SESSION_ID");
  if (const auto own = find(named != nullptr && *named != 0 ? named : "self")) {
    own_ = own->id;
    user_ = own->user;
  }
} catch (const ActionError& error) {
  throw ActionError(fmt::format("can't reach logind on the system bus: {}", error.what()));
}

Bus::Member Logind::manager(const char* name) const {
  return {owner_.c_str(), kManagerPath, kManager, name};
}

std::optional<Login> Logind::find(const std::string& id) try {
  const auto reply = bus_.call(manager("GetSession"), "s", id.c_str());
  const char* path = nullptr;
  Bus::check(sd_bus_message_read(reply.get(), "o", &path));
  return read(path);
} catch (const NotThere&) {
  return std::nullopt;
}

std::optional<Login> Logind::read(const std::string& path) try {
  const auto reply =
      bus_.call({owner_.c_str(), path.c_str(), kProperties, "GetAll"}, "s", kSession);
  Login login{.id = {}, .path = path};
  read_properties(reply.get(),
                  [&](std::string_view name) { return take_property(reply.get(), name, login); });
  return login;
} catch (const NotThere&) {
  return std::nullopt;
}

std::vector<Login> Logind::desktops(const std::string& followed) {
  const auto list = bus_.call(manager("ListSessions"));
  Bus::check(sd_bus_message_enter_container(list.get(), 'a', "(susso)"));
  std::vector<Login> found;
  uid_t user = 0;
  for (const char* path = nullptr;
       sd_bus_message_read(list.get(), "(susso)", nullptr, &user, nullptr, nullptr, &path) > 0;) {
    const auto login = user == user_ ? read(path) : std::nullopt;
    if (!login || !login->is_a_persons || login->closing) continue;
    // A desktop that was started from a console may still count as a console. One with no seat is
    // far from the sensor, is always active, and may have been started with no password.
    if (login->on_seat || is_own_desktop(*login)) found.push_back(*login);
  }
  std::ranges::sort(found, std::greater(), [&](const Login& login) {
    const bool is_followed = login.id == followed;
    // Or a visit to a second console would leave a desktop on the first.
    const bool stays = !login.graphical && (is_followed || login.id == own_);
    return std::tuple(login.on_seat, login.graphical, stays, login.active, is_followed,
                      login.id == own_, login.id);
  });
  return found;
}

bool Logind::is_in_remote_desktop() {
  const auto own = own_.empty() ? std::nullopt : find(own_);
  return own && own->graphical && !own->on_seat;
}

std::optional<Login> Logind::choose(const std::string& id) {
  if (id.empty()) {
    const auto found = desktops();
    return found.empty() ? std::nullopt : std::optional(found.front());
  }
  if (auto login = find(id)) return login;
  throw ActionError(
      fmt::format("logind knows no session '{}': `loginctl list-sessions` shows the ids", id));
}

void Logind::hear(sd_bus_message* signal) {
  if (sd_bus_message_is_signal(signal, kManager, "PrepareForSleep") > 0) {
    int starting = 1;
    sd_bus_message_read(signal, "b", &starting);
    news_.push_back(starting != 0 ? News::going_to_sleep : News::awake);
  }
  if (sd_bus_message_get_path(signal) != path_) return;
  if (sd_bus_message_is_signal(signal, kSession, "Lock") > 0) news_.push_back(News::told_to_lock);
  if (sd_bus_message_is_signal(signal, kSession, "Unlock") > 0)
    news_.push_back(News::told_to_unlock);
  if (sd_bus_message_is_signal(signal, kProperties, "PropertiesChanged") <= 0) return;
  sd_bus_message_skip(signal, "s");
  read_properties(signal, [&](std::string_view name) {
    if (name == "LockedHint")
      news_.push_back(read_flag(signal) ? News::hint_set : News::hint_cleared);
    if (name == "Active") news_.push_back(read_flag(signal) ? News::activated : News::deactivated);
    return name == "LockedHint" || name == "Active";
  });
}

void Logind::ask_to_lock(const std::string& id) try {
  bus_.call(manager("LockSession"), "s", id.c_str());
} catch (const NotThere&) {
  // It has just ended, which the next look at the sessions shows.
  return;
}

void Logind::delay_sleep() {
  const auto reply = bus_.call(manager("Inhibit"), "ssss", "sleep", "samepulse",
                               "Locks the session first", "delay");
  int descriptor = -1;
  Bus::check(sd_bus_message_read(reply.get(), "h", &descriptor));
  inhibitor_ = io::Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

std::vector<Logind::News> Logind::news(std::chrono::milliseconds wait) {
  bus_.dispatch(wait);
  return std::exchange(news_, {});
}

}  // namespace samepulse::platform::desktop
