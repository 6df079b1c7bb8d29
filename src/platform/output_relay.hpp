#pragma once

#include <sys/types.h>

namespace samepulse::platform {

/// A process that takes all that the lock command prints, and passes it on to standard error as far
/// as that is read. So the command never waits for a reader, nor dies for lack of one. The process
/// lasts as long as any run of the command, which may be longer than this one.
class OutputRelay {
 public:
  /// Throws `ActionError`.
  OutputRelay();
  OutputRelay(const OutputRelay&) = delete;
  OutputRelay& operator=(const OutputRelay&) = delete;
  /// Gives the last lines a moment to leave.
  ~OutputRelay();

  /// For the command to print to.
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  pid_t id_ = 0;
  int descriptor_ = -1;
};

}  // namespace samepulse::platform
