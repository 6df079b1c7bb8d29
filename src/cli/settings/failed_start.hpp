#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "cli/flags.hpp"

/// A guard that can't start must not leave open a desktop that it was meant to guard.
namespace samepulse::cli {

using Files = std::vector<std::filesystem::path>;

/// The flags, over what can be made of the lock actions in those files, each over the one before.
/// What may have been meant as a tie to the desktop is one, and what can't be run is left out.
ActionFlags salvage_actions(const ActionFlags& flags, const Files& files);

/// Runs `load`. If that throws, those actions are carried out first.
void lock_if_it_fails(const ActionFlags& flags, const Files& files,
                      const std::function<void()>& load);

}  // namespace samepulse::cli
