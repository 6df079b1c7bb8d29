#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "platform/desktop/bus.hpp"

namespace samepulse::platform::desktop {

struct Notice {
  std::string summary;
  std::string body;
  /// It is shown even under Do Not Disturb, and until it is taken down.
  bool urgent = false;
  bool offers_stop = false;

  bool operator==(const Notice&) const = default;
};

/// Keeps one desktop notification up to date, on a thread of its own, so that no server holds up a
/// lock. A server that starts late gets it then.
class Notifier {
 public:
  /// `stop` hears, on that thread, that the offer was taken.
  explicit Notifier(std::function<void()> stop);
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;
  /// The last notice stays up.
  ~Notifier();

  /// In place of the last. With none, that is taken down.
  void show(std::optional<Notice> notice);

 private:
  void work();
  void connect();
  void send(const std::optional<Notice>& notice);
  std::string as_text(const std::string& body);

  std::function<void()> stop_;
  std::optional<Bus> bus_;
  std::optional<Notice> shown_;
  /// The server's unique name, and its number for what is shown.
  std::string server_;
  std::uint32_t number_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Notice> wanted_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace samepulse::platform::desktop
