#pragma once

#include "io/descriptor.hpp"
#include "platform/desktop/bus.hpp"

namespace samepulse::platform::desktop {

/// What logind says of one session.
struct Login {
  std::string id;
  std::string path;
  uid_t user = 0;
  /// Not a greeter's, or a background job's.
  bool is_a_persons = false;
  bool graphical = false;
  bool on_seat = false;
  bool active = false;
  /// Its user has logged out, and some process lives on.
  bool closing = false;
  bool locked_hint = false;
};

/// One connection to logind on the system bus. Every call throws `ActionError` if the bus or logind
/// has gone.
class Logind {
 public:
  /// All but the last two are about the session that is followed.
  enum class News {
    hint_set,
    hint_cleared,
    activated,
    deactivated,
    told_to_lock,
    told_to_unlock,
    going_to_sleep,
    awake,
  };

  Logind();
  Logind(const Logind&) = delete;
  Logind& operator=(const Logind&) = delete;

  std::optional<Login> find(const std::string& id);
  /// The sessions of our user that may be a desktop, likeliest first: at the desk, then graphical,
  /// then in front, then `followed`. A remote one counts only if it is our own.
  std::vector<Login> desktops(const std::string& followed = {});
  /// Whether it is graphical, and this program was started in it.
  [[nodiscard]] bool is_own_desktop(const Login& login) const {
    return login.graphical && login.id == own_;
  }
  /// Whether this program was started in a desktop with no seat.
  bool is_in_remote_desktop();
  /// The session of that id, which must exist, or with an empty id the likeliest desktop.
  std::optional<Login> choose(const std::string& id);

  /// logind only passes this on to a screen locker, if one listens.
  void ask_to_lock(const std::string& id);

  /// Holds a suspend back until `allow_sleep`.
  void delay_sleep();
  void allow_sleep() { inhibitor_ = io::Descriptor(); }

  void follow(const Login& login) { path_ = login.path; }
  /// The signals that have come, in order. With none, it waits up to `wait` for one.
  std::vector<News> news(std::chrono::milliseconds wait = {});

 private:
  [[nodiscard]] Bus::Member manager(const char* name) const;
  std::optional<Login> read(const std::string& path);
  void hear(sd_bus_message* signal);

  Bus bus_;
  /// logind's unique name. Anyone may send us a signal, but not under this name.
  std::string owner_;
  std::string path_;
  /// The session that this program was started in, and its user.
  std::string own_;
  uid_t user_ = ::getuid();
  std::vector<News> news_;
  io::Descriptor inhibitor_;
};

}  // namespace samepulse::platform::desktop
