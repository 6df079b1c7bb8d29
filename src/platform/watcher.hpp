#pragma once

#include <sys/types.h>

#include "platform/settings.hpp"

namespace samepulse::platform {

/// A second process, which locks if this one dies or hangs: by `kill -9`, a crash or Ctrl-Z.
class Watcher {
 public:
  /// Throws `ActionError`.
  Watcher(const Settings& settings, int command_output);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  /// Unless it was dismissed, it locks first.
  ~Watcher();

  /// A sign of life. Returns whether the watcher is still there.
  [[nodiscard]] bool feed() const;
  /// The lock has been seen to.
  void dismiss() const;

 private:
  pid_t id_ = 0;
  int socket_ = -1;
};

}  // namespace samepulse::platform
