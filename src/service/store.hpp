#pragma once

#include <span>

#include "service/database.hpp"
#include "service/records.hpp"

namespace samepulse::service {

/// The service's tables. They hold no secret in the clear, no signal and no trust. Every call may
/// throw `StorageError`, but for those that take a right away. They must work on a full disk, so
/// they only note what `catch_up` has to write.
class Store {
 public:
  static constexpr std::int64_t kSchemaVersion = 1;
  static constexpr std::int64_t kKeptHistory = 10'000;

  /// Makes the file if there is none. Refuses one from a later release, or from another program.
  explicit Store(const std::filesystem::path& file);

  std::vector<std::pair<Pairing, Failures>> devices();
  /// Uses up the code, and takes the place of any device of that name. Returns the new id.
  Id add_device(const Pairing& pairing, const std::string& code_digest);
  /// It takes a right away.
  void remove_device(Id id);
  void save_failures(std::span<const Failures> counts);
  void save_sign_count(Id id, std::uint32_t count);
  void replace_credential(Id id, const std::string& digest, std::uint32_t sign_count);

  void add_code(const std::string& digest, const Invitation& invitation, double now_s,
                double for_s);
  std::optional<Invitation> find_code(const std::string& digest, double now_s);

  /// Uses up the code.
  void add_login(const std::string& digest, const std::string& code_digest, double now_s,
                 double for_s);
  /// When it ends, if it is valid now.
  std::optional<double> find_login(const std::string& digest, double now_s);
  /// It takes a right away.
  void remove_logins();

  /// Only the latest `kKeptHistory` entries are kept.
  void add_history(std::span<const HistoryEntry> entries);
  /// Newest first, of those with an id below `before`.
  std::vector<HistoryEntry> history(std::int64_t most, Id before = INT64_MAX);
  /// The devices whose last state in the history is not `locked`.
  std::vector<std::string> left_unlocked();

  /// Empty if it was never set.
  std::string setting(const std::string& key);
  void set(const std::string& key, const std::string& value);
  /// It takes a right away.
  void unset(const std::string& key);

  /// Whether a right that was taken away would be back after a restart.
  [[nodiscard]] bool is_behind() const { return !owed_.empty(); }
  /// Writes what is owed. Nothing is granted before that, or a late write could undo it.
  void catch_up();

 private:
  void owe(const char* sql, std::vector<Database::Value> values = {});

  Database database_;
  std::vector<std::pair<const char*, std::vector<Database::Value>>> owed_;
};

}  // namespace samepulse::service
