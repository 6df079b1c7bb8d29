#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace samepulse::platform::desktop {

/// A script's exit is that of its last command, which may come after a swaylock that has crashed.
/// So the script finds this on its PATH in place of swaylock, and that gets a keeper of its own.
class SwaylockStandIn {
 public:
  /// It stands in only if there is a swaylock, and a runtime folder. `keeper` is the command that
  /// takes a locker's.
  explicit SwaylockStandIn(const std::string& keeper);
  SwaylockStandIn(const SwaylockStandIn&) = delete;
  SwaylockStandIn& operator=(const SwaylockStandIn&) = delete;
  ~SwaylockStandIn();

  /// For the script's environment, each as NAME=value.
  [[nodiscard]] std::vector<std::string> settings() const;
  /// Whether the script has run swaylock, and the last run didn't end with a password.
  [[nodiscard]] bool has_failed() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace samepulse::platform::desktop
