#pragma once

#include <map>
#include <unordered_map>

#include "core/session/authenticator.hpp"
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
  /// Of a wearable, whether or not it is connected.
  std::unique_ptr<session::Authenticator> authenticator{};
  /// Of a phone's proofs.
  session::AttemptLimits proofs{};
  /// The count that is on disk.
  session::AttemptLimits stored{};

  [[nodiscard]] const session::AttemptLimits& limits() const {
    return authenticator ? authenticator->limits() : proofs;
  }
  /// Throws a `Refusal` while a phone's failed proofs hold it back.
  void require_good_standing(double now_s) const;
};

/// The paired devices and their counts of failures. A call that throws has granted nothing.
class Registry {
 public:
  static constexpr std::size_t kMostDevices = 4096;

  using MakeAuthenticator =
      std::function<std::unique_ptr<session::Authenticator>(Id, session::AttemptLimits)>;

  Registry(Store& store, const Surroundings& surroundings, MakeAuthenticator make_authenticator);

  [[nodiscard]] const std::map<Id, Device>& devices() const { return devices_; }
  Device* find(Id id);
  Device* find(const std::string& name);
  std::optional<Caller> identify(const std::string& credential);

  /// No device may have its name. It is on disk before this returns.
  Device& add(Pairing pairing, const std::string& code_digest);
  void remove(Id id);
  /// Of a phone whose passkey has counted to `sign_count`. It is on disk before this returns.
  void replace_credential(Id phone, const std::string& credential_digest, std::uint32_t sign_count);

  /// Before a phone's proof is checked. It is on disk before this returns.
  void count_proof(Id phone);
  /// Writes the counts that have changed.
  void save_limits();

 private:
  Device& insert(Pairing pairing, session::AttemptLimits limits);

  Store& store_;
  const Surroundings& surroundings_;
  MakeAuthenticator make_authenticator_;
  std::map<Id, Device> devices_;
  std::unordered_map<std::string, Id> by_credential_;
};

}  // namespace samepulse::service
