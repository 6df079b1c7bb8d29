#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "io/descriptor.hpp"

namespace samepulse::platform::desktop {

/// Our folder in $XDG_RUNTIME_DIR, which it makes. Throws if there is none.
std::filesystem::path runtime_folder();

/// What a tied guard last said of itself.
struct Status {
  /// Empty while the user has no desktop.
  std::string session;
  /// "locked" or "open".
  std::string screen;
  std::string device;
  /// As an event gives them.
  std::string state;
  std::string code;
  std::string reason;
  /// Of that event, in whole seconds of Unix time.
  std::string since;
  /// What is wrong with the sensor or the lock, or what ended the guard.
  std::string trouble;
  /// The unit of systemd's that runs it, if one does.
  std::string unit;
};

/// Keeps a status where `samepulse status` finds it. Of several guards, the first does.
class StatusFile {
 public:
  /// A failure is no reason to stop guarding, and is passed over.
  void write(const Status& status);

  /// The process that keeps it now.
  static std::optional<pid_t> keeper();
  /// It outlasts its keeper, until the user has logged out.
  static std::optional<Status> read();

 private:
  io::Descriptor claim_;
};

/// With a space for each control character.
std::string on_one_line(std::string text);

}  // namespace samepulse::platform::desktop
