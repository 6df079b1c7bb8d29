#pragma once

#include <optional>
#include <string>

#include "platform/desktop/user_manager.hpp"

/// What lets a screen that seems locked open with no password. Each gives that, and what to change.
namespace samepulse::platform::desktop {

/// It holds for any locker.
std::optional<std::string> fault_of_account();

/// Of the desktop's own locker. `saver` is the name of its `ScreenSaver`, or else empty. A setting
/// that can't be read is a fault too.
std::optional<std::string> fault_of_lock_settings(const Display& display, const std::string& saver);

}  // namespace samepulse::platform::desktop
