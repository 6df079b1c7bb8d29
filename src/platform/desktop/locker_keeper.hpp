#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

/// A locker's exit 0 is not always a password: it may have never locked, gone into the background,
/// or lost its display. So a process of ours, the keeper, runs it, and gives exit 0 only otherwise.
/// The keeper outlives the guard, and stands outside its sandbox.
namespace samepulse::platform::desktop {

/// No locker tells when it has locked, but one that can't do so ends sooner than this.
inline constexpr std::chrono::seconds kLocksWithin(1);

/// The keeper's other exits are the locker's own.
inline constexpr int kLockerWentToBackground = 250;
inline constexpr int kLockerLostDisplay = 251;
inline constexpr int kScriptRanNoLocker = 252;

/// The command that runs this program as that locker's keeper, on the screen of that session.
std::vector<std::string> under_keeper(std::vector<std::string> locker, const std::string& session);

/// Whether any keeper has a locker on that screen that has locked. With no runtime folder, that
/// can't be known.
std::optional<bool> is_kept_locked(const std::string& session);

/// The `main` of each program that locks calls it first. If that was started as a keeper, it does
/// the work, and gives the exit code.
std::optional<int> act_as_keeper(int argc, char** argv);

}  // namespace samepulse::platform::desktop
