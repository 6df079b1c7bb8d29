#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace samepulse::service {

/// The given folder, or else the user's state folder. It is made if need be, for its owner alone.
/// Throws `io::InputError` if anyone else could change what is in it.
std::filesystem::path state_folder(const std::optional<std::string>& given);

/// Keeps a second service from using a database, whose counts it would overwrite.
class DatabaseLock {
 public:
  /// Throws `io::InputError` if it is taken.
  explicit DatabaseLock(const std::filesystem::path& database);
  DatabaseLock(const DatabaseLock&) = delete;
  DatabaseLock& operator=(const DatabaseLock&) = delete;
  ~DatabaseLock();

  /// It waits a moment for a service that is just starting.
  [[nodiscard]] static bool is_taken(const std::filesystem::path& database);

 private:
  int descriptor_;
};

}  // namespace samepulse::service
