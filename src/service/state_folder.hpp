#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/descriptor.hpp"

namespace samepulse::service {

/// The given folder, or else the user's state folder. It is made if need be, for its owner alone.
/// Throws `io::InputError` if anyone else could change what is in it.
std::filesystem::path state_folder(const std::optional<std::string>& given);

/// While it is held, no second service can use the database, whose counts it would overwrite.
/// Throws `io::InputError` if it is taken.
[[nodiscard]] io::Descriptor lock_database(const std::filesystem::path& database);

/// It waits a moment for a service that is just starting.
bool is_database_locked(const std::filesystem::path& database);

}  // namespace samepulse::service
