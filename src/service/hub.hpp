#pragma once

#include <map>

#include "core/session/chain.hpp"
#include "service/link.hpp"
#include "service/notices.hpp"
#include "service/wearable.hpp"

namespace samepulse::service {

/// Who is connected and trusted, and who must hear of it. None of this outlives the process.
class Hub {
 public:
  Hub(Store& store, const Surroundings& surroundings);

  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  [[nodiscard]] double now_s() const { return surroundings_.now_s(); }
  Store& store() { return store_; }
  Registry& registry() { return registry_; }
  session::Chain& chain() { return chain_; }

  /// Drops the caller's oldest link, if it has too many.
  void attach(Link& link);
  void detach(Link& link);
  /// Those of one device or, with id 0, of the owner.
  void drop_links(Id id, std::string_view why);
  void put_on(Id id, const std::shared_ptr<Wearable>& wearable) { worn_[id] = {wearable}; }
  void take_off(Id id) { worn_.erase(id); }
  /// Null unless it is connected.
  [[nodiscard]] std::shared_ptr<Wearable> wearable(Id id) const;

  /// A wearable has changed its state.
  void hear(Id id, const session::Event& event);
  /// It was unlocked by a look at that phone.
  void add_root(Id id, Id phone);
  void lock(Id id, session::Reason reason);
  void revoke(Id id);
  [[nodiscard]] bool vouching() const { return vouching_; }
  void allow_vouching(bool allowed);
  [[nodiscard]] bool may_vouch(Id id) const;
  /// For the label of a simulated wearable.
  void name_wearer(Id id, const std::string& wearer);

  /// The list of the devices that this role may see.
  [[nodiscard]] std::string devices_for(Role role) const;
  /// Something about a device has changed.
  void announce(Id id);
  /// The end of a match, for the wearable, the phones, the dashboard and the history.
  void announce_result(Id id, match::Decision decision, const std::string& reason,
                       std::optional<double> score);
  void record(const std::string& device, std::string_view event, std::string_view reason = {},
              std::optional<double> score = {});
  /// The history is written a second at a time, which spares the disk under load.
  void save_history();

  void tick();

 private:
  struct Worn {
    std::weak_ptr<Wearable> wearable;
    std::optional<session::Reason> reason{};
    std::optional<Id> unlocked_by{};
  };

  [[nodiscard]] DeviceView view(const Device& device) const;
  [[nodiscard]] Link* link_of(Id id) const;
  void tell(std::initializer_list<Role> roles, const std::string& message);
  void let_chain_fall();
  void send_waves();

  Store& store_;
  const Surroundings& surroundings_;
  Registry registry_;
  session::Chain chain_;
  bool vouching_;
  /// By the id of their device, the oldest first.
  std::multimap<Id, Link*> links_;
  /// Those that aren't wearables'.
  std::vector<Link*> audience_;
  std::map<Id, Worn> worn_;
  std::map<Id, std::string> wearers_;
  std::vector<Id> shown_;
  std::vector<HistoryEntry> unsaved_;
  double save_at_s_ = 0;
  double waves_at_s_ = 0;
};

}  // namespace samepulse::service
