#pragma once

#include <chrono>
#include <vector>

namespace samepulse::platform::desktop {

using Clock = std::chrono::steady_clock;

/// What a screen locker is seen to do.
enum class Sign {
  /// The screen is covered. If we didn't ask for that, a nudge of the mouse may still open it.
  covered,
  /// The locker opened it in the ordinary way.
  opened,
  /// The locker has gone, and the screen may be open.
  broken,
  /// A locker has started, and missed what was asked before.
  arrived,
  /// Someone else wants a lock that only we can carry out.
  wanted,
};
using Signs = std::vector<Sign>;

}  // namespace samepulse::platform::desktop
