#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <string>
#include <vector>

/// The user's own systemd, and what it knows of their desktop.
namespace samepulse::platform::desktop {

inline constexpr const char* kGuardUnit = "samepulse-guard.service";

/// The variables by which a program finds a desktop.
class Display {
 public:
  static Display own();
  /// Our own if we were started in that session. Otherwise the desktop has given them to the user's
  /// systemd, perhaps after our start.
  static Display of_session(const std::string& id);

  /// Whether XDG_CURRENT_DESKTOP lists one of these names, which are in lower case.
  [[nodiscard]] bool is(std::string_view names) const;
  [[nodiscard]] bool is_sway() const;
  /// For people. It may be empty.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string operator[](const std::string& variable) const;
  /// Each as NAME=value.
  [[nodiscard]] std::vector<std::string> settings() const;

 private:
  explicit Display(const std::vector<std::string>& environment);
  [[nodiscard]] bool has_screen() const;

  std::map<std::string, std::string> variables_;
};

// These do nothing and give false if the user has no systemd, or it no such unit. They throw
// `ActionError`.

/// Hands it our display first.
bool start_guard_unit();
bool stop_guard_unit();
bool reload_units();
/// If that process is a unit's own, which might be restarted.
bool stop_unit_of(pid_t process);

/// As it began, each as NAME=value. Empty for another user's process, or one that has ended.
std::set<std::string> environment_of(pid_t process);

}  // namespace samepulse::platform::desktop
