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
  DesktopTie(std::unique_ptr<Logind> logind, Listener listener);
  DesktopTie(const DesktopTie&) = delete;
  DesktopTie& operator=(const DesktopTie&) = delete;
  /// Locks, and waits for the locker's answer.
  ~DesktopTie();

  void lock() { lock_asked_ = true; }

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
  Listener listener_;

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
