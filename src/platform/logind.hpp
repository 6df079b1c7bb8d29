#pragma once

#include <chrono>
#include <memory>

#include "io/descriptor.hpp"
#include "platform/settings.hpp"

struct sd_bus;
struct sd_bus_message;

namespace samepulse::platform {

/// How long a screen locker gets to answer. logind holds a suspend back for 5 s.
inline constexpr auto kLockerAnswersWithin = std::chrono::seconds(4);

class NoSuchSession : public ActionError {
 public:
  using ActionError::ActionError;
};

/// One connection to logind on the system bus, about one session. It is for one thread at a time.
/// Every call throws `ActionError` if the bus, logind or the session has gone.
class Logind {
 public:
  enum class News { locked, unlocked, going_to_sleep, awake };

  /// An empty id is $XDG_SESSION_ID, or else the caller's session or their user's graphical one.
  explicit Logind(const std::string& session);
  Logind(const Logind&) = delete;
  Logind& operator=(const Logind&) = delete;

  [[nodiscard]] const std::string& session() const { return session_; }

  /// The session's `LockedHint`.
  bool is_locked();
  /// logind only passes this on to a screen locker, if one listens.
  void ask_to_lock();
  /// Asks, and waits for the locker. Throws if it doesn't answer.
  void lock_and_confirm();
  /// What to tell the user when it doesn't.
  [[nodiscard]] std::string unanswered() const;

  /// Holds a suspend back until `allow_sleep`.
  void delay_sleep();
  void allow_sleep() { inhibitor_ = io::Descriptor(); }

  /// The signals that have come, in order. With none, it waits up to `wait` for one.
  std::vector<News> news(std::chrono::milliseconds wait);

 private:
  void find_session(const std::string& session);
  void subscribe();
  void hear(sd_bus_message* signal);

  std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
  /// logind's unique name. Anyone may send us a signal, but not under this name.
  std::string owner_;
  std::string path_;
  std::string session_;
  std::vector<News> news_;
  io::Descriptor inhibitor_;
};

}  // namespace samepulse::platform
