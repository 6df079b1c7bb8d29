#pragma once

#include <map>
#include <unordered_map>

#include "core/session/attempt_limits.hpp"
#include "service/net/allowance.hpp"
#include "service/store.hpp"
#include "service/surroundings.hpp"

namespace samepulse::service {

/// Whoever has shown a valid credential.
struct Caller {
  Role role = Role::app;
  /// 0 for the owner.
  Id id = 0;
  std::string credential_digest;
  /// Unix time.
  double valid_until_s = HUGE_VAL;
};

struct Device {
  Pairing pairing;
  session::AttemptLimits limits{};
  /// Bounds the attempts that end before they are counted: 6, then one in 30 s.
  net::Allowance attempts{6, 1.0 / 30};

  [[nodiscard]] double wait_s(double now_s) const {
    return std::max(limits.wait_s(now_s), attempts.wait_s(now_s));
  }

  /// Throws a `Refusal` while a phone's failed proofs hold it back.
  void require_good_standing(double now_s) const;
};

/// The paired devices and their counts of failures. A change is on disk before a call returns, and
/// a call that throws has granted nothing.
class Registry {
 public:
  static constexpr std::size_t kMostDevices = 4096;

  Registry(Store& store, const Surroundings& surroundings);

  [[nodiscard]] const std::map<Id, Device>& devices() const { return devices_; }
  Device* find(Id id);
  Device* find(const std::string& name);
  std::optional<Caller> identify(const std::string& credential);

  /// No device may have its name.
  Device& add(Pairing pairing, const std::string& code_digest);
  void remove(Id id);

  void count_failures(const std::vector<Id>& ids);
  /// Ends counted tries: clears the counts of those that passed, and starts the others' waits.
  void end_tries(const std::vector<Id>& passed, const std::vector<Id>& failed);

 private:
  void insert(Device device);

  Store& store_;
  const Surroundings& surroundings_;
  std::map<Id, Device> devices_;
  std::unordered_map<std::string, Id> by_credential_;
};

}  // namespace samepulse::service
