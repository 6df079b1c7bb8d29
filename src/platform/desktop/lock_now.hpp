#pragma once

#include "platform/settings.hpp"

/// Single locks, with no tie. Each throws `ActionError`.
namespace samepulse::platform::desktop {

struct Desktop {
  std::string session;
  /// For people. The name may be empty.
  std::string name;
  std::string locker;
  bool is_sway = false;
  /// Whether it is known to run the entries of ~/.config/autostart.
  bool autostarts = false;
};

/// The one that a guard would follow now. Also throws if there is none, or it can't be guarded.
Desktop find_desktop(const Settings& settings);

/// Whether this program runs in a desktop that a unit's guard would not follow. If logind can't
/// say, it doesn't.
bool is_in_seatless_desktop();

struct Trial {
  std::string session;
  /// Why a suspend may not wait for a lock.
  std::optional<std::string> sleep_trouble;
};

/// Locks that desktop, which must be open, and sees that the lock takes effect.
Trial try_lock(const Settings& settings);
/// The same, and then waits some minutes for the password.
Trial try_lock_and_unlock(const Settings& settings);

/// Locks that desktop, the guard's, and the one that we were started in, where those differ. It
/// returns only if each is seen to be locked.
void lock_unless_locked(const Settings& settings);

/// Locks by whatever means are left, and gives the session's id. A locker prints to `output`.
std::string lock_now(const Settings& settings, int output);

}  // namespace samepulse::platform::desktop
