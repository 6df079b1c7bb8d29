#pragma once

#include <string>
#include <vector>

namespace samepulse::platform::desktop {

/// The command, changed so that a locker that we know ends only with a password: it stays in the
/// foreground and has no grace time. swaylock gets a copy of its settings without those.
std::vector<std::string> until_password(std::vector<std::string> command);

}  // namespace samepulse::platform::desktop
