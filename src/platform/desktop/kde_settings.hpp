#pragma once

namespace samepulse::platform::desktop {

/// Whether the user's or the machine's settings let KDE's lock screen open without one. Plasma 6
/// then sets and clears its hint as ever.
bool kde_asks_for_no_password();

}  // namespace samepulse::platform::desktop
