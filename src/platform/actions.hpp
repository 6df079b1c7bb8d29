#pragma once

#include <atomic>
#include <memory>

#include "platform/settings.hpp"

// The rules:
//  - We lock, and never unlock.
//  - A tied session is either locked, or guarded by the authenticator that heard of its last
//  unlock.
//  - A lock of the session is owed until its locker shows it, and is asked for until then.
//  - An unlock counts as a password only if the locker had our own lock, and ended it in good
//  order.
//  - Our own end locks, however it comes.
namespace samepulse::platform {

namespace desktop {
class Announcer;
class DesktopTie;
}  // namespace desktop

class CommandRunner;
class OutputRelay;
class Watcher;

/// Carries out locks. Its calls are thread-safe and don't wait. With no action set, they do
/// nothing.
class Actions {
 public:
  /// Throws `ActionError` if the program or the session isn't there. It forks, so make it
  /// before other threads start and before secrets are loaded.
  Actions(Settings settings, Listener listener);
  Actions(const Actions&) = delete;
  Actions& operator=(const Actions&) = delete;
  /// Locks, unless that was the last thing done, and waits a few seconds at most for the result.
  ~Actions();

  /// Throws what the constructor would for these settings, and does nothing else.
  static void check(Settings settings);

  void lock(const Lock& details);
  /// Carries out an authenticator's lock, unless it began here, and announces any event.
  void act_on(const std::string& device, const session::Event& event);
  /// Tells the user what is wrong with the sensor, or with an empty text that nothing is.
  void advise(const std::string& text);
  /// Tells the user and the journal why the program is about to end.
  void explain_end(const std::string& why);
  /// Call it about once a second from the loop that guards. After the first call, 10 s without
  /// one count as a hang, which locks.
  void still_guarding();

  /// The id of the session that it was tied to at the start, or else empty.
  [[nodiscard]] const std::string& session() const { return session_; }

 private:
  void end(const std::string& why);
  void stop_for_good();
  void desktop_unlocked();
  void desktop_locked(session::Reason reason);

  Listener listener_;
  std::string device_;
  std::string session_;
  /// Something was granted since the last lock.
  std::atomic<bool> open_ = true;
  std::atomic<bool> watcher_lost_ = false;
  std::atomic<bool> ending_ = false;
  std::unique_ptr<OutputRelay> relay_;
  std::unique_ptr<Watcher> watcher_;
  std::unique_ptr<desktop::Announcer> announcer_;
  std::unique_ptr<CommandRunner> commands_;
  std::unique_ptr<desktop::DesktopTie> tie_;
};

}  // namespace samepulse::platform
