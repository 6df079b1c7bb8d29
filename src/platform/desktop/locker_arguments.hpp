#pragma once

#include <array>
#include <string>
#include <vector>

namespace samepulse::platform::desktop {

/// The programs whose exit 0 is taken for a password. Any other is taken for a script.
inline constexpr std::array kKnownLockers{"swaylock", "gtklock", "hyprlock",    "waylock", "i3lock",
                                          "slock",    "xlock",   "xsecurelock", "xtrlock"};

/// By its name or its path.
bool is_known_locker(const std::string& program);

/// The command, changed so that a locker that we know ends only with a password: it stays in the
/// foreground and has no grace time. swaylock gets a copy of its settings without those.
std::vector<std::string> until_password(std::vector<std::string> command);

}  // namespace samepulse::platform::desktop
