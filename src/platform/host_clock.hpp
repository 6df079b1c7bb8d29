#pragma once

#include <ctime>

namespace samepulse::platform {

inline double seconds_on(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// It never steps, and runs on through a suspend.
inline double boot_time_s() {
  return seconds_on(CLOCK_BOOTTIME);
}

inline double unix_time_s() {
  return seconds_on(CLOCK_REALTIME);
}

}  // namespace samepulse::platform
