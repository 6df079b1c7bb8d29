#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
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
  /// systemd, perhaps after our start. Either is `corrected_for` the session.
  static Display of_session(const std::string& id);
  /// Whether any process of that session is seen to have a screen.
  static bool is_seen_in(const std::string& id);
  /// This one, unless the session is seen to have an earlier one. A later one may be a desktop in a
  /// window, and systemd knows only the latest.
  [[nodiscard]] Display corrected_for(const std::string& id) const;
  /// Whether that process is on this screen, or hides which it is on.
  [[nodiscard]] bool may_show(pid_t process) const;

  /// Whether XDG_CURRENT_DESKTOP lists one of these names, which are in lower case.
  [[nodiscard]] bool is(std::string_view names) const;
  [[nodiscard]] bool is_sway() const;
  /// For people. It may be empty.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string operator[](const std::string& variable) const;
  [[nodiscard]] std::filesystem::path wayland_socket() const;
  /// Each as NAME=value.
  [[nodiscard]] std::vector<std::string> settings() const;

 private:
  explicit Display(const std::vector<std::string>& environment);
  /// Of a process with our runtime folder, in which the names of screens mean the same.
  static std::optional<Display> of_neighbour(const std::vector<std::string>& environment);
  /// Of each process of that session that we can look into, earliest first.
  static std::vector<Display> all_in(const std::string& id);
  [[nodiscard]] bool has_screen() const { return !screen().empty(); }
  /// Whether it has a screen that isn't known to have gone.
  [[nodiscard]] bool is_up() const;
  /// Its name, or else empty.
  [[nodiscard]] std::string screen() const;

  std::map<std::string, std::string> variables_;
};

// These do nothing, and give false or no name, if the user has no systemd, or it no such unit. They
// throw `ActionError`.

/// Hands it our display first.
bool start_unit(const std::string& unit);
bool stop_unit(const std::string& unit);
bool is_enabled(const std::string& unit);
/// Whether it is between an end and its next start.
bool is_restarting(const std::string& unit);
bool reload_units();
/// If that process is a unit's own.
std::string unit_of(pid_t process);

/// Whether systemd started that very process, and so might start it again.
bool is_a_units_own(pid_t process);

}  // namespace samepulse::platform::desktop
