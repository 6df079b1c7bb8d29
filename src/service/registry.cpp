#include "service/registry.hpp"

#include <fmt/core.h>

#include "service/secrets.hpp"

namespace samepulse::service {

void Device::require_good_standing(double now_s) const {
  if (limits.disabled())
    throw Refusal(Refusal::forbidden, "too many failed proofs: pair this phone again");
  if (limits.allows(now_s)) return;
  throw Refusal(Refusal::too_many, fmt::format("too many failed proofs: wait {:.0f} s",
                                               std::ceil(limits.wait_s(now_s))));
}

Registry::Registry(Store& store, const Surroundings& surroundings)
    : store_(store), surroundings_(surroundings) {
  for (auto& [pairing, failures] : store.devices()) {
    const double since_s = std::max(0.0, surroundings.unix_s() - failures.last_s);
    insert({std::move(pairing), {failures.count, surroundings.now_s() - since_s}});
  }
}

void Registry::insert(Device device) {
  const Id id = device.pairing.id;
  by_credential_[device.pairing.credential_digest] = id;
  devices_.emplace(id, std::move(device));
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
  const Id id = pairing.id = store_.add_device(pairing, code_digest);
  insert({std::move(pairing)});
  return *find(id);
}

void Registry::remove(Id id) {
  store_.remove_device(id);
  by_credential_.erase(find(id)->pairing.credential_digest);
  devices_.erase(id);
}

void Registry::count_failures(const std::vector<Id>& ids) {
  std::vector<Failures> counts;
  counts.reserve(ids.size());
  for (const Id id : ids)
    counts.push_back({id, find(id)->limits.failures() + 1, surroundings_.unix_s()});
  store_.save_failures(counts);
  for (const Id id : ids) find(id)->limits.count_failure(surroundings_.now_s());
}

void Registry::end_tries(const std::vector<Id>& passed, const std::vector<Id>& failed) {
  std::vector<Failures> counts;
  for (const Id id : failed) {
    Device* device = find(id);
    if (device == nullptr) continue;
    device->limits.restart_wait(surroundings_.now_s());
    counts.push_back({id, device->limits.failures(), surroundings_.unix_s()});
  }
  for (const Id id : passed) counts.push_back({id, 0, 0});
  store_.save_failures(counts);
  for (const Id id : passed) {
    if (Device* device = find(id)) device->limits.clear();
  }
}

}  // namespace samepulse::service
