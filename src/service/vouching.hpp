#pragma once

#include <list>

#include "service/round.hpp"

namespace samepulse::service {

/// The rounds whose token is a trusted wearable.
class Vouching {
 public:
  explicit Vouching(Hub& hub) : hub_(hub) {}

  /// On the owner's tap, on that phone or else the dashboard. Throws `Refusal`.
  void begin(Id voucher, std::optional<Id> only, std::optional<Id> phone);
  /// Ends that wearable's vouch, if it is in one.
  void cancel(Id voucher);
  void tick();

 private:
  struct Loan {
    Loan(Hub& hub, const Round::Token& token)
        : id(token.id),
          voucher(hub.wearable(id)),
          start_s(hub.now_s()),
          round(hub, token, start_s) {}

    Id id;
    std::weak_ptr<Wearable> voucher;
    double start_s;
    Round round;
  };

  /// The wearables for which `begin` would work now.
  [[nodiscard]] std::vector<Id> offered() const;
  void announce();

  Hub& hub_;
  std::list<Loan> loans_;
  double announce_at_s_ = 0;
};

}  // namespace samepulse::service
