#include "service/store.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "service/secrets.hpp"

namespace samepulse::service {
namespace {

using Row = Database::Row;
using Value = Database::Value;

/// "Puls".
constexpr std::int64_t kApplicationId = 0x50756C73;

/// An id is never used twice, so nothing meant for a revoked device can reach another.
constexpr auto kSchema = R"(
  CREATE TABLE devices (
    id INTEGER PRIMARY KEY AUTOINCREMENT, role TEXT NOT NULL, name TEXT NOT NULL UNIQUE,
    token_digest TEXT NOT NULL UNIQUE, simulated INTEGER NOT NULL, pin_hash TEXT NOT NULL,
    rp_id TEXT, credential_id TEXT, algorithm INTEGER, public_key TEXT, sign_count INTEGER,
    failures INTEGER NOT NULL DEFAULT 0, failed_at REAL NOT NULL DEFAULT 0) STRICT;
  CREATE TABLE codes (
    digest TEXT PRIMARY KEY, role TEXT NOT NULL, name TEXT NOT NULL, with_pin INTEGER NOT NULL,
    starts_at REAL NOT NULL, ends_at REAL NOT NULL) STRICT;
  CREATE TABLE logins (digest TEXT PRIMARY KEY, starts_at REAL NOT NULL, ends_at REAL NOT NULL) STRICT;
  CREATE TABLE history (
    id INTEGER PRIMARY KEY, time REAL NOT NULL, device TEXT NOT NULL, event TEXT NOT NULL,
    reason TEXT NOT NULL, score REAL) STRICT;
  CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
)";

constexpr auto kRemoveLogins = "DELETE FROM logins";

/// A clock that is set back must not make a code or a login last longer, by more than this.
constexpr double kClockSlackS = 60;

Value whole(std::int64_t number) {
  return number;
}

Role role_named(const std::string& word, const Database& database) {
  for (const auto& [name, role] : role_words()) {
    if (name == word) return role;
  }
  database.fail("a device has an unknown role");
}

}  // namespace

Store::Store(const std::filesystem::path& file) : database_(file) {
  database_.atomically([this] {
    const auto pragma = [this](const char* sql) { return database_.run(sql).front().integer(0); };
    if (pragma("SELECT count(*) FROM sqlite_schema") == 0) {
      database_.run_script(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {};",
                                       kSchema, kApplicationId, kSchemaVersion));
    }
    if (pragma("PRAGMA application_id") != kApplicationId)
      database_.fail("not samepulse's database");
    if (const auto version = pragma("PRAGMA user_version"); version != kSchemaVersion) {
      database_.fail(
          fmt::format("its schema is version {}, and this release knows {}: upgrade samepulse",
                      version, kSchemaVersion));
    }
  });
}

std::vector<std::pair<Pairing, Failures>> Store::devices() {
  std::vector<std::pair<Pairing, Failures>> devices;
  for (const Row& row : database_.run(
           "SELECT id, role, name, token_digest, simulated, pin_hash, rp_id, credential_id, "
           "algorithm, public_key, sign_count, failures, failed_at FROM devices")) {
    Pairing pairing{row.integer(0),      role_named(row.text(1), database_),
                    row.text(2),         row.text(3),
                    row.integer(4) != 0, std::nullopt,
                    row.text(5)};
    if (row.has(6)) {
      pairing.passkey = {row.text(6), from_base64(row.text(7)).value_or(""),
                         static_cast<int>(row.integer(8)), from_base64(row.text(9)).value_or(""),
                         static_cast<std::uint32_t>(row.integer(10))};
    }
    devices.emplace_back(std::move(pairing),
                         Failures{row.integer(0), static_cast<int>(row.integer(11)), row.real(12)});
  }
  return devices;
}

Id Store::add_device(const Pairing& pairing, const std::string& code_digest) {
  catch_up();
  Id id = 0;
  database_.atomically([&] {
    database_.run("DELETE FROM codes WHERE digest = ?", {code_digest});
    id = database_
             .run(
                 "REPLACE INTO devices (role, name, token_digest, simulated, pin_hash) "
                 "VALUES (?, ?, ?, ?, ?) RETURNING id",
                 {name(pairing.role), pairing.name, pairing.credential_digest,
                  whole(pairing.simulated ? 1 : 0), pairing.pin_hash})
             .front()
             .integer(0);
    if (!pairing.passkey) return;
    const Passkey& key = *pairing.passkey;
    database_.run(
        "UPDATE devices SET rp_id = ?, credential_id = ?, algorithm = ?, public_key = ?, "
        "sign_count = ? WHERE id = ?",
        {key.rp_id, to_base64(key.credential_id), whole(key.algorithm), to_base64(key.public_key),
         whole(key.sign_count), id});
  });
  return id;
}

void Store::remove_device(Id id) {
  owe("DELETE FROM devices WHERE id = ?", {id});
}

void Store::save_failures(std::span<const Failures> counts) {
  if (counts.empty()) return;
  database_.atomically([&] {
    for (const Failures& failures : counts) {
      database_.run("UPDATE devices SET failures = ?, failed_at = ? WHERE id = ?",
                    {whole(failures.count), failures.last_s, failures.id});
    }
  });
}

void Store::save_sign_count(Id id, std::uint32_t count) {
  database_.run("UPDATE devices SET sign_count = ? WHERE id = ?", {whole(count), id});
}

void Store::replace_credential(Id id, const std::string& digest, std::uint32_t sign_count) {
  catch_up();
  database_.run("UPDATE devices SET token_digest = ?, sign_count = ? WHERE id = ?",
                {digest, whole(sign_count), id});
}

void Store::add_code(const std::string& digest, const Invitation& invitation, double now_s,
                     double for_s) {
  database_.atomically([&] {
    // A newer code for a name voids the older one.
    database_.run("DELETE FROM codes WHERE ends_at < ? OR name = ?", {now_s, invitation.name});
    database_.run("INSERT INTO codes VALUES (?, ?, ?, ?, ?, ?)",
                  {digest, name(invitation.role), invitation.name,
                   whole(invitation.with_pin ? 1 : 0), now_s - kClockSlackS, now_s + for_s});
  });
}

std::optional<Invitation> Store::find_code(const std::string& digest, double now_s) {
  const auto rows = database_.run(
      "SELECT role, name, with_pin FROM codes WHERE digest = ? AND ? BETWEEN starts_at AND ends_at",
      {digest, now_s});
  if (rows.empty()) return std::nullopt;
  return Invitation{role_named(rows[0].text(0), database_), rows[0].text(1),
                    rows[0].integer(2) != 0};
}

void Store::add_login(const std::string& digest, const std::string& code_digest, double now_s,
                      double for_s) {
  catch_up();
  database_.atomically([&] {
    database_.run("DELETE FROM codes WHERE digest = ?", {code_digest});
    database_.run("DELETE FROM logins WHERE ends_at < ?", {now_s});
    database_.run("INSERT INTO logins VALUES (?, ?, ?)",
                  {digest, now_s - kClockSlackS, now_s + for_s});
  });
}

std::optional<double> Store::find_login(const std::string& digest, double now_s) {
  if (std::ranges::count(owed_, kRemoveLogins, &decltype(owed_)::value_type::first) > 0)
    return std::nullopt;
  const auto rows = database_.run(
      "SELECT ends_at FROM logins WHERE digest = ? AND ? BETWEEN starts_at AND ends_at",
      {digest, now_s});
  return rows.empty() ? std::nullopt : std::optional(rows[0].real(0));
}

void Store::remove_logins() {
  owe(kRemoveLogins);
}

void Store::add_history(std::span<const HistoryEntry> entries) {
  if (entries.empty()) return;
  database_.atomically([&] {
    for (const HistoryEntry& entry : entries) {
      database_.run(
          "INSERT INTO history (time, device, event, reason, score) VALUES (?, ?, ?, ?, ?)",
          {entry.time_s, entry.device, entry.event, entry.reason,
           entry.score ? Value(*entry.score) : Value(nullptr)});
    }
    database_.run("DELETE FROM history WHERE id <= last_insert_rowid() - ?", {kKeptHistory});
  });
}

std::vector<HistoryEntry> Store::history(std::int64_t most, Id before) {
  std::vector<HistoryEntry> entries;
  for (const Row& row :
       database_.run("SELECT time, device, event, reason, score, id FROM history WHERE id < ? "
                     "ORDER BY id DESC LIMIT ?",
                     {before, most})) {
    entries.push_back({row.real(0), row.text(1), row.text(2), row.text(3),
                       row.has(4) ? std::optional(row.real(4)) : std::nullopt, row.integer(5)});
  }
  return entries;
}

std::vector<std::string> Store::left_unlocked() {
  std::vector<std::string> devices;
  // Beside max(), SQLite gives the other columns of that same row.
  for (const Row& row : database_.run(
           "SELECT device, event, max(id) FROM history "
           "WHERE event IN ('locked', 'enrolling', 'trusted', 'doubt') GROUP BY device")) {
    if (row.text(1) != "locked") devices.push_back(row.text(0));
  }
  return devices;
}

std::string Store::setting(const std::string& key) {
  const auto rows = database_.run("SELECT value FROM settings WHERE key = ?", {key});
  return rows.empty() ? "" : rows[0].text(0);
}

void Store::set(const std::string& key, const std::string& value) {
  catch_up();
  database_.run("REPLACE INTO settings VALUES (?, ?)", {key, value});
}

void Store::unset(const std::string& key) {
  owe("DELETE FROM settings WHERE key = ?", {key});
}

void Store::owe(const char* sql, std::vector<Value> values) {
  const std::pair write(sql, std::move(values));
  if (std::ranges::count(owed_, write) == 0) owed_.push_back(write);
}

void Store::catch_up() {
  if (owed_.empty()) return;
  database_.atomically([this] {
    for (const auto& [sql, values] : owed_) database_.run(sql, values);
  });
  owed_.clear();
}

}  // namespace samepulse::service
