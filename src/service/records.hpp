#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "service/passkey.hpp"

/// What the service keeps on disk. Times are Unix's.
namespace samepulse::service {

using Id = std::int64_t;

enum class Role { phone, wearable, app, owner };

inline const std::vector<std::pair<std::string, Role>>& role_words() {
  static const std::vector<std::pair<std::string, Role>> words{{"phone", Role::phone},
                                                               {"wearable", Role::wearable},
                                                               {"app", Role::app},
                                                               {"owner", Role::owner}};
  return words;
}

inline const std::string& name(Role role) {
  return role_words()[static_cast<std::size_t>(role)].first;
}

/// What a one-time code is good for. The owner's is the login link.
struct Invitation {
  Role role = Role::owner;
  std::string name{};
  bool with_pin = false;
};

struct Pairing {
  Id id = 0;
  Role role = Role::wearable;
  std::string name;
  std::string credential_digest{};
  bool simulated = false;
  /// A phone has exactly one of these two.
  std::optional<Passkey> passkey{};
  std::string pin_hash{};
};

struct Failures {
  Id id = 0;
  int count = 0;
  double last_s = 0;
};

struct HistoryEntry {
  double time_s = 0;
  std::string device;
  std::string event;
  std::string reason{};
  std::optional<double> score{};
  /// It rises with each entry. Only entries that were read back have one.
  Id id = 0;
};

}  // namespace samepulse::service
