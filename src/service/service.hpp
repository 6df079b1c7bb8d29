#pragma once

#include "service/api.hpp"
#include "service/second_pulses.hpp"

namespace samepulse::service {

/// The whole service but its sockets, threads and clocks. Call it from one thread, and end its
/// conversations before it.
class Service {
 public:
  static constexpr double kTickS = 0.05;

  /// Throws `StorageError`.
  Service(const std::filesystem::path& database, Surroundings surroundings);
  ~Service();

  net::Handler& handler() { return api_; }
  /// Every `kTickS`.
  void tick();
  /// Locks every wearable, since the service is about to end.
  void stop() { hub_.lock_all(session::Reason::stopped); }

  /// For one use, within 15 minutes. It voids the last one.
  std::string new_login_link();
  /// The same, from another process, for the service that last used this database.
  static std::string new_login_link(const std::filesystem::path& database, double unix_s);

  [[nodiscard]] bool has_wearable(const std::string& name);
  /// A password has opened the desktop session. That wearable's wearer must be trusted within
  /// `within_s` to keep it open. `on_state` hears of that, and apps don't.
  void desktop_unlocked(const std::string& wearable,
                        double within_s = session::Deadlines{}.enrol_within) {
    hub_.unlock_desktop(wearable, within_s);
  }
  void desktop_locked(session::Reason reason = session::Reason::screen_locked) {
    hub_.lock_desktop(reason);
  }

 private:
  Surroundings surroundings_;
  Store store_;
  Hub hub_{store_, surroundings_};
  Vouching vouching_{hub_};
  SecondPulses second_pulses_{hub_};
  std::unique_ptr<Demo> demo_ = surroundings_.demo ? std::make_unique<Demo>(hub_) : nullptr;
  Api api_{hub_, vouching_, demo_.get()};
};

}  // namespace samepulse::service
