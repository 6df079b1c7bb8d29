#include "service/hub.hpp"

#include <set>

#include "core/guard/methods.hpp"
#include "service/plain_words.hpp"

namespace samepulse::service {
namespace {

using session::Reason;
using session::State;

constexpr std::size_t kLinksPerWatcher = 8;
constexpr double kSaveEveryS = 1;
constexpr double kWavesEveryS = 0.2;
constexpr auto kVouching = "vouching";
/// No device has it.
constexpr Id kUnpaired = 0;

}  // namespace

Hub::Hub(Store& store, const Surroundings& surroundings)
    : store_(store),
      surroundings_(surroundings),
      history_(store, surroundings),
      registry_(store, surroundings, std::bind_front(&Hub::make_authenticator, this)),
      unpaired_(make_authenticator(kUnpaired, {})) {
  chain_.allow_vouching(store.setting(kVouching) == "on", now_s());
}

std::unique_ptr<session::Authenticator> Hub::make_authenticator(Id id,
                                                                session::AttemptLimits limits) {
  auto authenticator = std::make_unique<session::Authenticator>(session::Authenticator::Setup{
      .make_recogniser =
          [this] {
            return guard::make_recogniser(surroundings_.guard_model, {},
                                          surroundings_.guard_security);
          },
      .on_event = [this, id](const session::Event& event) { hear(id, event); },
      .matches = true,
      .limits = limits,
      .store_limits = [this] { return save(); },
      .chain = &chain_});
  authenticator->advance(now_s());
  return authenticator;
}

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
  const std::string device = id != kUnpaired ? registry_.find(id)->pairing.name : desktop_;
  surroundings_.on_state(device, event);
  if (desktop_is_open_ && device == desktop_) record_for_desktop(event);
  // What a password opened is the desktop's alone.
  if (event.opened_by == session::Opening::password) return;
  worn_.at(id).reason = event.reason;
  if (event.state == State::locked) worn_.at(id).unlocked_by.reset();
  if (Link* link = link_of(id)) link->send(notice::state(event, wearable(id)->last_stamp_s()));
  announce(id);
  record(device, name(event.state), in_plain_words(event.reason));
}

void Hub::record_for_desktop(const session::Event& event) {
  record("Desktop, by " + desktop_, name(event.state), in_plain_words(event.reason));
  desktop_is_open_ = event.state != State::locked;
}

void Hub::unlock_desktop(const std::string& wearable, double within_s) {
  lock_desktop(Reason::screen_locked);
  const Device* device = registry_.find(wearable);
  session::Authenticator& guard =
      device != nullptr && device->authenticator ? *device->authenticator : *unpaired_;
  guard.advance(now_s());
  desktop_ = wearable;
  desktop_is_open_ = true;
  if (guard.state() != State::locked) record_for_desktop(guard.standing());
  guard.unlock_desktop(now_s(), within_s);
}

void Hub::lock_desktop(Reason reason) {
  const Device* device = registry_.find(desktop_);
  if (device != nullptr && device->authenticator)
    device->authenticator->lock_desktop(now_s(), reason);
  unpaired_->lock_desktop(now_s(), reason);
  if (desktop_is_open_) record_for_desktop({now_s(), State::locked, reason});
}

void Hub::lock_all(Reason reason) {
  for (const auto& [id, device] : registry_.devices()) {
    if (device.authenticator) device.authenticator->lock(now_s(), reason);
  }
  unpaired_->lock(now_s(), reason);
}

void Hub::revoke(Id id) {
  const Device& device = *registry_.find(id);
  const Pairing pairing = device.pairing;
  if (device.authenticator) device.authenticator->lock(now_s(), Reason::revoked);
  drop_links(id, "the credential was revoked");
  chain_.revoke(id, now_s());
  registry_.remove(id);
  wearers_.erase(id);
  const std::string message = notice::revoked(id);
  tell({Role::owner}, message);
  if (pairing.role == Role::wearable) tell({Role::phone, Role::app}, message);
  record(pairing.name, "revoked");
}

void Hub::allow_vouching(bool allowed) {
  allowed ? store_.set(kVouching, "on") : store_.unset(kVouching);
  chain_.allow_vouching(allowed, now_s());
  tell({Role::owner}, devices_for(Role::owner));
  tell({Role::phone, Role::app}, devices_for(Role::app));
}

void Hub::name_wearer(Id id, const std::string& wearer) {
  wearers_[id] = wearer;
  announce(id);
}

DeviceView Hub::view(const Device& device) const {
  const Id id = device.pairing.id;
  const session::AttemptLimits& limits = device.limits();
  DeviceView view{device.pairing, link_of(id) != nullptr, limits.failures(), limits.wait_s(now_s()),
                  limits.disabled()};
  if (!device.authenticator) return view;
  const session::Authenticator& authenticator = *device.authenticator;
  const auto found = wearable(id);
  const auto reason = found ? worn_.at(id).reason : Reason::disconnected;
  view.wait_s = authenticator.wait_s();
  view.standing = authenticator.standing();
  view.code = reason ? code(*reason) : "not_matched_yet";
  view.reason = reason ? in_plain_words(*reason) : "not matched yet";
  view.asks = authenticator.asks_since().has_value();
  view.matching = found && found->in_match();
  view.may_vouch = authenticator.may_vouch();
  view.vouched_by = authenticator.vouched_by();
  if (found && view.standing.matched_state() != State::locked)
    view.unlocked_by = worn_.at(id).unlocked_by;
  if (const auto wearer = wearers_.find(id); wearer != wearers_.end()) view.wearer = wearer->second;
  return view;
}

std::string Hub::devices_for(Role role) const {
  std::vector<DeviceView> views;
  for (const auto& [id, device] : registry_.devices()) {
    if (role == Role::owner || device.pairing.role == Role::wearable) views.push_back(view(device));
  }
  return notice::devices(views, vouching(), surroundings_.demo);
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
  Link* phone = device->pairing.role == Role::phone ? link_of(id) : nullptr;
  if (phone != nullptr) phone->send(notice::self(view(*device)));
}

void Hub::announce_vouches(std::string message) {
  if (message == vouches_) return;
  vouches_ = std::move(message);
  tell({Role::owner, Role::phone}, vouches_);
}

void Hub::announce_result(Id id, const Verdict& verdict) {
  const Device* device = registry_.find(id);
  if (device == nullptr) return;
  const std::string_view decision = name(verdict.decision);
  if (verdict.decision == match::Decision::accept) worn_.at(id).unlocked_by = verdict.phone;
  if (Link* link = link_of(id))
    link->send(notice::decision(decision, wearable(id)->last_stamp_s()));
  announce(id);
  const HistoryEntry& entry = record(device->pairing.name, decision, verdict.reason, verdict.score);
  tell({Role::owner, Role::phone}, notice::result(id, entry, verdict.code));
}

const HistoryEntry& Hub::record(const std::string& device, std::string_view event,
                                std::string_view reason, std::optional<double> score) {
  const HistoryEntry& entry = history_.add(device, event, reason, score);
  tell({Role::owner}, notice::history_entry(entry));
  return entry;
}

bool Hub::save() {
  const bool saved = try_to_write([this] {
    store_.catch_up();
    registry_.save_limits();
  });
  if (std::exchange(is_stored_, !store_.is_behind()) != !store_.is_behind())
    tell({Role::owner, Role::phone}, notice::storage(is_stored_));
  return saved;
}

void Hub::brief(Link& link) const {
  link.send(vouches_);
  if (!is_stored_) link.send(notice::storage(false));
}

void Hub::save_all() {
  if (!save() || !try_to_write([this] { history_.save(); })) return;
  if (!std::exchange(storage_fault_, {}).empty()) surroundings_.log("all is stored again");
}

bool Hub::try_to_write(const std::function<void()>& write) try {
  write();
  return true;
} catch (const StorageError& error) {
  if (std::exchange(storage_fault_, error.what()) != error.what())
    surroundings_.log(storage_fault_ + "; the service keeps trying");
  return false;
}

void Hub::tick() {
  const double now = now_s();
  for (const auto& [id, device] : registry_.devices()) {
    if (device.authenticator) device.authenticator->advance(now);
  }
  unpaired_->advance(now);
  for (const auto& [id, link] : links_) link->tick(now);
  if (now >= waves_at_s_) {
    waves_at_s_ = now + kWavesEveryS;
    send_waves();
  }
  if (now >= save_at_s_) {
    save_at_s_ = now + kSaveEveryS;
    save_all();
  }
}

void Hub::send_waves() {
  std::map<Id, std::set<Link*>> viewers;
  for (Link* link : audience_) {
    for (const Id id : link->watched()) {
      if (link->is_live()) viewers[id].insert(link);
    }
  }
  for (const Id id : std::exchange(shown_, {})) {
    if (const auto found = wearable(id); found && !viewers.contains(id)) found->monitor.reset();
  }
  for (const auto& [id, links] : viewers) {
    const auto found = wearable(id);
    if (!found) continue;
    shown_.push_back(id);
    if (!found->monitor) found->monitor = std::make_unique<WaveMonitor>(found->sensor());
    const std::vector<float> values = found->monitor->take();
    const std::string message = notice::wave(id, values, found->monitor->quality(now_s()),
                                             found->authenticator().suspicion());
    for (Link* link : links) link->send(message);
  }
}

}  // namespace samepulse::service
