#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

#include "platform/logind.hpp"

namespace samepulse::platform {

/// Follows a desktop session on a thread of its own, and locks it when told to, or when it can't be
/// followed.
class DesktopTie {
 public:
  /// As in `Listener`.
  struct Events {
    std::function<void()> unlocked;
    std::function<void(session::Reason)> locked;
    Report ended;
    Report trouble;
  };

  DesktopTie(std::unique_ptr<Logind> logind, Events events);
  DesktopTie(const DesktopTie&) = delete;
  DesktopTie& operator=(const DesktopTie&) = delete;
  ~DesktopTie() { lock_and_stop(); }

  void start();
  void lock() { lock_asked_ = true; }
  /// Waits for the locker's answer.
  void lock_and_stop();

 private:
  using Clock = std::chrono::steady_clock;

  /// A lock that the locker hasn't confirmed.
  struct Debt {
    Clock::time_point ask_at;
    Clock::duration patience = kLockerAnswersWithin;
    bool asked = false;
    bool reported = false;
  };

  void work();
  void step();
  void connect();
  void delay_sleep();
  void hear(Logind::News news);
  void note_hint(bool locked);
  void lock_because(session::Reason reason);
  void owe_lock();
  void settle_debt();
  void lose_logind(const std::string& cause);
  void lock_at_exit();

  std::unique_ptr<Logind> logind_;
  std::string session_;
  Events events_;

  /// The last `LockedHint`. Empty until it is first read.
  std::optional<bool> locked_;
  std::optional<Debt> debt_;
  Clock::time_point poll_at_;
  bool going_to_sleep_ = false;
  bool lost_ = false;
  bool ended_ = false;

  std::atomic<bool> lock_asked_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace samepulse::platform
