#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/session/session.hpp"

// The rules:
//  - A root was unlocked by a phone's look. Every other link hangs from the one that vouched.
//  - No link is more than `kMostDepth` below its root, or outlives the root's session.
//  - A link falls with its voucher, so nothing may vouch for a device that it hangs from.
namespace samepulse::session {

/// Who unlocked whom, for the wearables that aren't locked.
class Chain {
 public:
  using Id = std::int64_t;
  static constexpr int kMostDepth = 2;

  struct Fall {
    Id id;
    Reason reason;
  };

  Chain(std::size_t capacity, double lifetime_s);

  void add_root(Id id, double now_s);
  [[nodiscard]] bool may_vouch(Id voucher) const;
  [[nodiscard]] bool may_vouch(Id voucher, Id id) const;
  /// False, with nothing changed, unless it may.
  bool add_vouched(Id voucher, Id id);
  /// It has locked. What it vouched for is due to fall.
  void remove(Id id);
  /// All but the roots are due to fall.
  void end_vouching();

  /// A device that must be locked and removed now.
  [[nodiscard]] std::optional<Fall> next_fall(double now_s) const;
  [[nodiscard]] std::optional<Id> voucher_of(Id id) const;

 private:
  struct Link {
    Id id = 0;
    std::optional<Id> voucher;
    double expires_s = 0;
    std::optional<Reason> falls{};
  };

  [[nodiscard]] const Link* find(Id id) const;
  [[nodiscard]] const Link* above(const Link& link) const;
  /// How far below `top` a link hangs, if it does. With no `top`, how far below its root.
  [[nodiscard]] std::optional<int> depth(const Link& link, std::optional<Id> top = {}) const;
  void put(const Link& link);

  /// By rising id.
  std::vector<Link> links_;
  double lifetime_s_;
};

}  // namespace samepulse::session
