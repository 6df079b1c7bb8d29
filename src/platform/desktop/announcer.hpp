#pragma once

#include "platform/desktop/journal.hpp"
#include "platform/desktop/notifier.hpp"
#include "platform/desktop/status_file.hpp"

namespace samepulse::platform::desktop {

/// Tells the journal, `samepulse status` and the user's notifications how the guard stands. Its
/// calls are thread-safe.
class Announcer {
 public:
  /// `stop` hears, on another thread, that the user has asked for that.
  Announcer(Settings settings, std::function<void()> stop);
  Announcer(const Announcer&) = delete;
  Announcer& operator=(const Announcer&) = delete;
  /// Says that the guard is off.
  ~Announcer();

  void change(const std::string& device, const session::Event& event);
  void follow(const std::string& session, bool locked);
  /// A lock or a command has failed.
  void trouble(const std::string& text);
  /// What is wrong with the sensor, or with an empty text that nothing is.
  void advise(const std::string& text);
  /// Why the guard is about to end.
  void explain_end(const std::string& why);
  void flush();

 private:
  [[nodiscard]] Journal::Where where() const { return {last_session_, status_.device}; }
  void publish();
  [[nodiscard]] std::optional<Notice> notice() const;
  [[nodiscard]] Notice with_way_out(Notice notice) const;

  Settings settings_;
  std::mutex mutex_;
  Status status_;
  /// Word of a logout comes before the lock that it causes.
  std::string last_session_;
  session::Event event_;
  /// The last lock was for want of a sensor.
  bool lacked_sensor_ = false;
  std::string advice_;
  std::string lock_trouble_;
  std::string why_it_ends_;
  Journal journal_;
  StatusFile file_;
  Notifier notifier_;
};

}  // namespace samepulse::platform::desktop
