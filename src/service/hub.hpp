#pragma once

#include <map>

#include "service/history.hpp"
#include "service/link.hpp"
#include "service/notices.hpp"
#include "service/wearable.hpp"

namespace samepulse::service {

/// The end of one wearable's match.
struct Verdict {
  match::Decision decision = match::Decision::retry;
  std::string_view code;
  std::string reason;
  std::optional<double> score{};
  /// The phone whose look or tap it was.
  std::optional<Id> phone{};
};

/// Who is connected, and who must hear what the authenticators decide.
class Hub {
 public:
  Hub(Store& store, const Surroundings& surroundings);

  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  [[nodiscard]] double now_s() const { return surroundings_.now_s(); }
  Store& store() { return store_; }
  Registry& registry() { return registry_; }
  History& history() { return history_; }

  /// Drops the caller's oldest link, if it has too many.
  void attach(Link& link);
  void detach(Link& link);
  /// Those of one device or, with id 0, of the owner.
  void drop_links(Id id, std::string_view why);
  void put_on(Id id, const std::shared_ptr<Wearable>& wearable) { worn_[id] = {wearable}; }
  void take_off(Id id) { worn_.erase(id); }
  /// Null unless it is connected.
  [[nodiscard]] std::shared_ptr<Wearable> wearable(Id id) const;

  void revoke(Id id);
  [[nodiscard]] bool vouching() const { return chain_.allows_vouching(); }
  void allow_vouching(bool allowed);
  /// The desktop session, which that wearable guards, was unlocked by a password.
  void unlock_desktop(const std::string& wearable, double within_s);
  void lock_desktop(session::Reason reason);
  void lock_all(session::Reason reason);
  /// For the label of a simulated wearable.
  void name_wearer(Id id, const std::string& wearer);

  /// The list of the devices that this role may see.
  [[nodiscard]] std::string devices_for(Role role) const;
  /// Something about a device has changed.
  void announce(Id id);
  /// The end of a match, for the wearable, the phones, the dashboard and the history.
  void announce_result(Id id, const Verdict& verdict);
  /// Tells the phones and the dashboard, if it is news.
  void announce_vouches(std::string message);
  const HistoryEntry& record(const std::string& device, std::string_view event,
                             std::string_view reason = {}, std::optional<double> score = {});
  /// Writes the rights taken away and the counts of failures, and returns whether that worked.
  bool save();
  /// The same, and the history.
  void save_all();
  /// For a phone or a dashboard that has just connected.
  void brief(Link& link) const;

  void tick();

 private:
  struct Worn {
    std::weak_ptr<Wearable> wearable;
    /// Its last event that a match was behind.
    std::optional<session::Reason> reason{};
    std::optional<Id> unlocked_by{};
  };

  std::unique_ptr<session::Authenticator> make_authenticator(Id id, session::AttemptLimits limits);
  void hear(Id id, const session::Event& event);
  void record_for_desktop(const session::Event& event);
  bool try_to_write(const std::function<void()>& write);
  [[nodiscard]] DeviceView view(const Device& device) const;
  [[nodiscard]] Link* link_of(Id id) const;
  void tell(std::initializer_list<Role> roles, const std::string& message);
  void send_waves();

  Store& store_;
  const Surroundings& surroundings_;
  History history_;
  session::Chain chain_;
  Registry registry_;
  /// The name of the wearable that guards the desktop.
  std::string desktop_;
  bool desktop_is_open_ = false;
  /// It has no sensor, and stands in if no wearable has that name.
  std::unique_ptr<session::Authenticator> unpaired_;
  /// By the id of their device, the oldest first.
  std::multimap<Id, Link*> links_;
  /// Those that aren't wearables'.
  std::vector<Link*> audience_;
  std::map<Id, Worn> worn_;
  std::map<Id, std::string> wearers_;
  std::vector<Id> shown_;
  std::string vouches_ = notice::vouches({}, {});
  std::string storage_fault_;
  /// As the phones and the dashboard were last told.
  bool is_stored_ = true;
  double save_at_s_ = 0;
  double waves_at_s_ = 0;
};

}  // namespace samepulse::service
