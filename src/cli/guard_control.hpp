#pragma once

#include <filesystem>

#include "cli/settings/policy.hpp"

/// Starting and stopping the guard of the saved settings. Each throws if it fails.
namespace samepulse::cli {

/// This program, by the name on PATH if that leads to it.
std::filesystem::path own_program();

/// Throws in a desktop with no seat, which the guard of the saved settings would leave unguarded.
void require_seat();

/// Through its unit, or with no such unit as a process that nothing restarts. It returns once the
/// guard runs.
void start_guard();

/// From now on, a signal that ends this program starts the guard.
void start_guard_if_interrupted();

/// Its end locks the screen. It returns once the guard has gone, and says whether one ran.
bool stop_guard(const Policy& policy);

/// Throws if the policy lets no user do that.
void require_leave_to_stop(const Policy& policy);

}  // namespace samepulse::cli
