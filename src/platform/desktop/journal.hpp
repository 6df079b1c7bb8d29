#pragma once

#include <deque>
#include <optional>
#include <string>

#include "core/session/event.hpp"
#include "io/descriptor.hpp"

namespace samepulse::platform::desktop {

/// Writes to systemd's journal, if there is one. It never waits, as `sd_journal_send` may.
class Journal {
 public:
  struct Where {
    std::string session;
    std::string device;
  };

  Journal();

  void change(const Where& where, session::State state, session::Reason reason);
  /// The guard has ended, and nothing follows the next unlock.
  void end(const Where& where, const std::string& why);
  void trouble(const Where& where, const std::string& text);
  /// Sends what the journal had no room for.
  void flush();

 private:
  void add(const Where& where, int priority, const std::string& message, const std::string& fields);

  io::Descriptor socket_;
  std::string address_;
  std::string user_;
  std::deque<std::string> unsent_;
};

}  // namespace samepulse::platform::desktop
