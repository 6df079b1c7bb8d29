#pragma once

#include <filesystem>
#include <memory>

#include "service/net/messages.hpp"
#include "service/surroundings.hpp"

namespace samepulse::service {

/// The whole service but its sockets, threads and clocks. Call it from one thread, and end its
/// conversations before it.
class Service {
 public:
  static constexpr double kTickS = 0.05;

  /// Throws `StorageError`.
  Service(const std::filesystem::path& database, Surroundings surroundings);
  ~Service();

  net::Handler& handler();
  /// Every `kTickS`.
  void tick();
  /// Locks every wearable, since the service is about to end.
  void stop();

  /// For one use, within 15 minutes. It voids the last one.
  std::string new_login_link();
  /// The same, from another process, for the service that last used this database.
  static std::string new_login_link(const std::filesystem::path& database, double unix_s);

  [[nodiscard]] bool has_wearable(const std::string& name) const;
  /// A password has opened the desktop session. That wearable's wearer must be trusted within
  /// `within_s` to keep it open. `on_state` hears of that, and apps don't.
  void desktop_unlocked(const std::string& wearable,
                        double within_s = session::Deadlines{}.enrol_within);
  void desktop_locked(session::Reason reason = session::Reason::screen_locked);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace samepulse::service
