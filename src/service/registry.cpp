#include "service/registry.hpp"

#include <fmt/core.h>

#include "service/secrets.hpp"

namespace samepulse::service {

void Device::require_good_standing(double now_s) const {
  if (proofs.disabled())
    throw Refusal(Refusal::forbidden, "its PIN or passkey failed too often: pair this phone again");
  if (proofs.wait_s(now_s) == 0) return;
  throw Refusal(Refusal::too_many, fmt::format("too many failed tries: wait {:.0f} s",
                                               std::ceil(proofs.wait_s(now_s))));
}

Registry::Registry(Store& store, const Surroundings& surroundings,
                   MakeAuthenticator make_authenticator)
    : store_(store),
      surroundings_(surroundings),
      make_authenticator_(std::move(make_authenticator)) {
  for (auto& [pairing, failures] : store.devices()) {
    const double since_s = std::max(0.0, surroundings.unix_s() - failures.last_s);
    insert(std::move(pairing),
           session::AttemptLimits(failures.count, surroundings.now_s() - since_s));
  }
}

Device& Registry::insert(Pairing pairing, session::AttemptLimits limits) {
  const Id id = pairing.id;
  by_credential_[pairing.credential_digest] = id;
  auto authenticator = pairing.role == Role::wearable ? make_authenticator_(id, limits) : nullptr;
  return devices_[id] = {std::move(pairing), std::move(authenticator), limits, limits};
}

Device* Registry::find(Id id) {
  const auto found = devices_.find(id);
  return found != devices_.end() ? &found->second : nullptr;
}

Device* Registry::find(const std::string& name) {
  for (auto& [id, device] : devices_) {
    if (device.pairing.name == name) return &device;
  }
  return nullptr;
}

std::optional<Caller> Registry::identify(const std::string& credential) {
  if (credential.empty()) return std::nullopt;
  const std::string credential_digest = digest(credential);
  if (const auto device = by_credential_.find(credential_digest); device != by_credential_.end())
    return Caller{find(device->second)->pairing.role, device->second, credential_digest};
  if (const auto until_s = store_.find_login(credential_digest, surroundings_.unix_s()))
    return Caller{Role::owner, 0, credential_digest, *until_s};
  return std::nullopt;
}

Device& Registry::add(Pairing pairing, const std::string& code_digest) {
  pairing.id = store_.add_device(pairing, code_digest);
  return insert(std::move(pairing), {});
}

void Registry::remove(Id id) {
  store_.remove_device(id);
  by_credential_.erase(find(id)->pairing.credential_digest);
  devices_.erase(id);
}

void Registry::replace_credential(Id phone, const std::string& credential_digest,
                                  std::uint32_t sign_count) {
  store_.replace_credential(phone, credential_digest, sign_count);
  Pairing& pairing = find(phone)->pairing;
  by_credential_.erase(std::exchange(pairing.credential_digest, credential_digest));
  by_credential_[credential_digest] = phone;
  pairing.passkey->sign_count = sign_count;
}

void Registry::count_proof(Id phone) {
  Device& device = *find(phone);
  store_.save_failures({{{phone, device.proofs.failures() + 1, surroundings_.unix_s()}}});
  device.proofs.count_failure(surroundings_.now_s());
  device.stored = device.proofs;
}

void Registry::save_limits() {
  const double to_unix_s = surroundings_.unix_s() - surroundings_.now_s();
  std::vector<Failures> counts;
  for (const auto& [id, device] : devices_) {
    const session::AttemptLimits& limits = device.limits();
    if (limits != device.stored)
      counts.push_back({id, limits.failures(), limits.failed_s().value_or(0) + to_unix_s});
  }
  store_.save_failures(counts);
  for (const Failures& count : counts) find(count.id)->stored = find(count.id)->limits();
}

}  // namespace samepulse::service
