#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace samepulse::platform::desktop {

/// A script's own exit says nothing of a lock or a password. So it finds these on its PATH in place
/// of the known lockers, and each runs its locker under a keeper.
class LockerStandIns {
 public:
  /// There are none without a runtime folder. `keeper` is the command that takes a locker's.
  explicit LockerStandIns(const std::string& keeper);
  LockerStandIns(const LockerStandIns&) = delete;
  LockerStandIns& operator=(const LockerStandIns&) = delete;
  ~LockerStandIns();

  /// For the script's environment, each as NAME=value.
  [[nodiscard]] std::vector<std::string> settings() const;
  /// Of the keeper that ended last, if one has.
  [[nodiscard]] std::optional<int> last_exit() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace samepulse::platform::desktop
