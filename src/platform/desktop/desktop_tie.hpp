#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <thread>

#include "platform/desktop/screen.hpp"
#include "platform/desktop/session_marks.hpp"

namespace samepulse::platform::desktop {

/// Follows the user's desktop on a thread of its own, and locks it when told to, or when it can't
/// be followed.
class DesktopTie {
 public:
  /// Hears which session is followed, with an empty id for none, and whether its screen is locked.
  using Follower = std::function<void(const std::string& session, bool locked)>;

  /// A locker that it runs prints to the descriptor `output`.
  DesktopTie(std::unique_ptr<Logind> logind, Settings settings, int output, Listener listener,
             Follower follower);
  DesktopTie(const DesktopTie&) = delete;
  DesktopTie& operator=(const DesktopTie&) = delete;
  /// Locks, and waits for the locker's answer.
  ~DesktopTie();

  void lock() { lock_asked_ = true; }

 private:
  /// A lock that the locker hasn't confirmed.
  struct Debt {
    Clock::time_point ask_at;
    std::optional<Clock::time_point> asked{};
    Clock::duration patience = kLockerAnswersWithin;
    bool reported = false;
  };

  void work();
  void connect();
  void delay_sleep();
  void follow_logind();
  std::optional<Login> choose_session();
  void switch_to(const std::optional<Login>& login);
  void leave();
  void hear(const std::vector<Logind::News>& news);
  void tend_screen();
  void take_signs();
  void open();
  void lock_because(session::Reason reason);
  void owe_lock();
  void settle_debt();
  void lose_logind(const std::string& cause);
  void lock_at_exit();

  std::unique_ptr<Logind> logind_;
  Settings settings_;
  int output_;
  Listener listener_;
  Follower follower_;

  /// Empty while the user has no desktop.
  std::unique_ptr<Screen> screen_;
  /// Those that the user has left, while a locker of ours is on them.
  std::map<std::string, std::unique_ptr<Screen>> left_;
  SessionMarks marks_;
  std::optional<Debt> debt_;
  Clock::time_point poll_at_;
  bool has_begun_ = false;
  bool going_to_sleep_ = false;
  bool lost_ = false;
  bool ended_ = false;

  std::atomic<bool> lock_asked_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace samepulse::platform::desktop
