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

  /// For one use, within 15 minutes. It voids the last one.
  std::string new_login_link();
  /// The same, from another process, for the service that last used this database.
  static std::string new_login_link(const std::filesystem::path& database, double unix_s);

  [[nodiscard]] bool has_wearable(const std::string& name) const;
  /// A password has opened the desktop session. Whoever wears that wearable is enrolled to keep it
  /// open, which `on_state` hears of, and nobody else.
  void desktop_unlocked(const std::string& wearable);
  void desktop_locked();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace samepulse::service
