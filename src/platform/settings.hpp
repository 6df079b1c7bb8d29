#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/session/session.hpp"

namespace samepulse::platform {

/// How long a screen locker gets to answer. logind holds a suspend back for 5 s.
inline constexpr auto kLockerAnswersWithin = std::chrono::seconds(4);

/// What to do on a lock.
struct Settings {
  /// The logind session to lock and stay tied to. With an empty id, it is whichever is the
  /// user's desktop at the time.
  std::optional<std::string> session;
  /// A program and its arguments. No shell reads them.
  std::vector<std::string> command;
  /// From each unlock of the session until someone must be enrolled.
  double enrol_within_s = session::Deadlines{}.enrol_within;
  /// The device that is named when a lock has no other, as at a suspend or at our exit.
  std::string device = {};
  /// The screen locker to run, with its arguments. With none, the desktop's own is used.
  std::vector<std::string> locker = {};
  /// Whether a notification may offer to stop the guard.
  bool may_stop = true;

  [[nodiscard]] bool any() const { return session || !command.empty(); }
};

/// The command gets these as SAMEPULSE_DEVICE and SAMEPULSE_REASON, with SAMEPULSE_STATE=locked.
struct Lock {
  std::string device;
  std::string reason;
};

using Report = std::function<void(const std::string& text)>;

/// They are called on other threads, and must neither block nor throw.
struct Listener {
  /// The session is open: it was so at the start, or a password has just unlocked it. An
  /// authenticator must guard it from now on.
  std::function<void()> unlocked = [] {};
  /// All trust must end: the screen was locked, the machine is going to sleep, or logind can't be
  /// reached. Whatever needed doing has been set going.
  std::function<void(session::Reason)> locked = [](session::Reason) {};
  /// The tie is over for good, as when the session that was named has ended. The program should
  /// end.
  Report ended = [](const std::string&) {};
  /// For people: a lock that didn't take effect, a command that failed.
  Report trouble = [](const std::string&) {};
};

/// An action can't be set up or carried out. The message says what to change.
class ActionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace samepulse::platform
