#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// What /proc tells of other processes.
namespace samepulse::platform::desktop {

/// In the order of their numbers.
std::vector<pid_t> processes();

/// In clock ticks since the boot, or the greatest number if it has gone.
std::uint64_t start_of(pid_t process);

/// Linux keeps its first 15 characters.
std::string name_of_process(pid_t process);

/// Whether our user started it, and it hasn't ended.
bool is_users_own(pid_t process);

/// As it began, each as NAME=value. It is hidden if the process is set-user-ID or another user's,
/// and from within a user namespace, as a sandboxed unit has.
std::optional<std::vector<std::string>> environment_of(pid_t process);

}  // namespace samepulse::platform::desktop
