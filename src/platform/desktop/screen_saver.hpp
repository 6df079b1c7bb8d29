#pragma once

#include "platform/desktop/bus.hpp"
#include "platform/desktop/sign.hpp"

namespace samepulse::platform::desktop {

/// The lockers that set no `LockedHint`, but have a name on the user's bus. With no bus, or none of
/// them on it, it does nothing.
class ScreenSaver {
 public:
  /// It adds to `signs`, which must outlive it.
  explicit ScreenSaver(Signs& signs) : signs_(signs) {}
  ScreenSaver(const ScreenSaver&) = delete;
  ScreenSaver& operator=(const ScreenSaver&) = delete;

  void step();
  void ask();

  // light-locker's own signal tells only of a blank monitor. It locks by putting LightDM's greeter
  // in front of the session, and LightDM tells logind of the password.
  void note_active(bool active);
  void note_unlock();

  /// For people, or else empty.
  [[nodiscard]] std::string name() const;

  struct Kind;

 private:
  void connect();
  void refresh();
  void note(bool covered, Sign otherwise);
  void lose_bus();
  [[nodiscard]] bool is_light_locker() const;

  Signs& signs_;
  std::optional<Bus> bus_;
  /// It stays after a crash, since the bus may be able to start the locker again.
  const Kind* kind_ = nullptr;
  std::string owner_;
  bool covered_ = false;
  bool active_ = true;
  bool has_signalled_ = false;
  Clock::time_point refresh_at_;
};

}  // namespace samepulse::platform::desktop
