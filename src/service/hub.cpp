#include "service/hub.hpp"

#include <fmt/core.h>

#include <set>

namespace samepulse::service {
namespace {

using session::Reason;
using session::State;

constexpr std::size_t kLinksPerWatcher = 8;
constexpr double kSaveEveryS = 1;
constexpr double kWavesEveryS = 0.2;
constexpr auto kVouching = "vouching";

}  // namespace

Hub::Hub(Store& store, const Surroundings& surroundings)
    : store_(store),
      surroundings_(surroundings),
      registry_(store, surroundings),
      chain_(Registry::kMostDevices, session::Deadlines{}.longest_session),
      vouching_(store.setting(kVouching) == "on") {}

void Hub::attach(Link& link) {
  const Caller& caller = link.caller();
  std::vector<Link*> others;
  for (auto [at, end] = links_.equal_range(caller.id); at != end; ++at) {
    if (!at->second->has_ended() &&
        at->second->caller().credential_digest == caller.credential_digest)
      others.push_back(at->second);
  }
  const bool is_device = caller.role == Role::phone || caller.role == Role::wearable;
  if (others.size() >= (is_device ? 1 : kLinksPerWatcher))
    others.front()->drop(net::Close::replaced, "a newer connection has the same credential");
  links_.emplace(caller.id, &link);
  if (caller.role != Role::wearable) audience_.push_back(&link);
}

void Hub::detach(Link& link) {
  const auto [first, end] = links_.equal_range(link.caller().id);
  links_.erase(std::find_if(first, end, [&](const auto& entry) { return entry.second == &link; }));
  std::erase(audience_, &link);
}

void Hub::drop_links(Id id, std::string_view why) {
  for (auto [at, end] = links_.equal_range(id); at != end; ++at)
    at->second->drop(net::Close::bad_credential, why);
}

Link* Hub::link_of(Id id) const {
  for (auto [at, end] = links_.equal_range(id); at != end; ++at) {
    if (at->second->is_live()) return at->second;
  }
  return nullptr;
}

std::shared_ptr<Wearable> Hub::wearable(Id id) const {
  const auto found = worn_.find(id);
  return found != worn_.end() ? found->second.wearable.lock() : nullptr;
}

void Hub::hear(Id id, const session::Event& event) {
  Worn& worn = worn_.at(id);
  worn.reason = event.reason;
  if (event.state == State::locked) {
    chain_.remove(id);
    worn.unlocked_by.reset();
  }
  const std::string& device = registry_.find(id)->pairing.name;
  surroundings_.on_state(device, event);
  announce(id);
  record(device, name(event.state), describe(event.reason));
}

void Hub::add_root(Id id, Id phone) {
  chain_.add_root(id, now_s());
  worn_.at(id).unlocked_by = phone;
}

void Hub::lock(Id id, Reason reason) {
  if (const auto found = wearable(id)) found->wearer().lock(now_s(), reason);
  chain_.remove(id);
}

void Hub::revoke(Id id) {
  const Pairing pairing = registry_.find(id)->pairing;
  lock(id, Reason::revoked);
  drop_links(id, "the credential was revoked");
  for (const auto& [other, worn] : worn_) {
    if (worn.unlocked_by == id) lock(other, Reason::revoked);
  }
  let_chain_fall();
  registry_.remove(id);
  wearers_.erase(id);
  const std::string message = notice::revoked(id);
  tell({Role::owner}, message);
  if (pairing.role == Role::wearable) tell({Role::phone, Role::app}, message);
  record(pairing.name, "revoked");
}

void Hub::allow_vouching(bool allowed) {
  if (!allowed) {
    vouching_ = false;
    chain_.end_vouching();
    let_chain_fall();
  }
  store_.set(kVouching, allowed ? "on" : "off");
  vouching_ = allowed;
  tell({Role::owner}, devices_for(Role::owner));
  tell({Role::phone, Role::app}, devices_for(Role::app));
}

bool Hub::may_vouch(Id id) const {
  const auto found = wearable(id);
  return vouching_ && found && found->wearer().state() == State::trusted && chain_.may_vouch(id);
}

void Hub::name_wearer(Id id, const std::string& wearer) {
  wearers_[id] = wearer;
  announce(id);
}

DeviceView Hub::view(const Device& device) const {
  const Id id = device.pairing.id;
  DeviceView view{device.pairing, link_of(id) != nullptr, device.limits.failures(),
                  device.wait_s(now_s()), device.limits.disabled()};
  view.reason = describe(Reason::disconnected);
  if (const auto wearer = wearers_.find(id); wearer != wearers_.end()) view.wearer = wearer->second;
  const auto found = wearable(id);
  if (!found) return view;
  const auto reason = worn_.at(id).reason;
  view.state = found->wearer().state();
  view.reason = reason ? describe(*reason) : "not matched yet";
  view.asks = found->asks_since(now_s()).has_value();
  view.matching = found->in_match();
  view.may_vouch = may_vouch(id);
  view.vouched_by = chain_.voucher_of(id);
  return view;
}

std::string Hub::devices_for(Role role) const {
  std::vector<DeviceView> views;
  for (const auto& [id, device] : registry_.devices()) {
    if (role == Role::owner || device.pairing.role == Role::wearable) views.push_back(view(device));
  }
  return notice::devices(views, vouching_, surroundings_.demo);
}

void Hub::tell(std::initializer_list<Role> roles, const std::string& message) {
  for (Link* link : audience_) {
    if (link->is_live() && std::ranges::count(roles, link->caller().role) > 0) link->send(message);
  }
}

void Hub::announce(Id id) {
  const Device* device = registry_.find(id);
  if (device == nullptr || audience_.empty()) return;
  const std::string message = notice::device(view(*device));
  tell({Role::owner}, message);
  if (device->pairing.role == Role::wearable) tell({Role::phone, Role::app}, message);
}

void Hub::announce_result(Id id, match::Decision decision, const std::string& reason,
                          std::optional<double> score) {
  const Device* device = registry_.find(id);
  if (device == nullptr) return;
  if (Link* link = link_of(id))
    link->send(notice::verdict("result", name(decision), wearable(id)->last_stamp_s()));
  announce(id);
  record(device->pairing.name, name(decision), reason, score);
  tell({Role::owner, Role::phone}, notice::result(id, unsaved_.back()));
}

void Hub::record(const std::string& device, std::string_view event, std::string_view reason,
                 std::optional<double> score) {
  unsaved_.push_back(
      {surroundings_.unix_s(), device, std::string(event), std::string(reason), score});
  tell({Role::owner}, notice::history_entry(unsaved_.back()));
  surroundings_.log(
      fmt::format("\"{}\": {}{}{}", device, event, reason.empty() ? "" : ": ", reason));
}

void Hub::save_history() {
  try {
    store_.add_history(std::exchange(unsaved_, {}));
  } catch (const StorageError& error) {
    surroundings_.log(std::string("the history was not saved: ") + error.what());
  }
}

void Hub::tick() {
  const double now = now_s();
  for (const auto& [id, link] : links_) link->tick(now);
  let_chain_fall();
  if (now >= waves_at_s_) {
    waves_at_s_ = now + kWavesEveryS;
    send_waves();
  }
  if (now >= save_at_s_) {
    save_at_s_ = now + kSaveEveryS;
    save_history();
  }
}

void Hub::let_chain_fall() {
  while (const auto fall = chain_.next_fall(now_s())) lock(fall->id, fall->reason);
}

void Hub::send_waves() {
  std::map<Id, std::set<Link*>> viewers;
  for (Link* link : audience_) {
    for (const Id id : link->watched()) {
      if (link->is_live()) viewers[id].insert(link);
    }
  }
  for (const Id id : std::exchange(shown_, {})) {
    if (const auto found = wearable(id)) found->monitor().show(viewers.contains(id));
  }
  for (const auto& [id, links] : viewers) {
    const auto found = wearable(id);
    if (!found) continue;
    shown_.push_back(id);
    found->monitor().show(true);
    const std::vector<float> values = found->monitor().take();
    const std::string message =
        notice::wave(id, values, found->monitor().quality(now_s()), found->wearer().suspicion());
    for (Link* link : links) link->send(message);
  }
}

}  // namespace samepulse::service
