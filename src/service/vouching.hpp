#pragma once

#include <list>

#include "service/round.hpp"

namespace samepulse::service {

/// The rounds whose token is a trusted wearable.
class Vouching {
 public:
  explicit Vouching(Hub& hub) : hub_(hub) {}

  /// On the owner's tap, on that caller's device. Throws `Refusal`.
  void begin(Id voucher, std::optional<Id> only, Id caller);
  void tick();

 private:
  struct Loan {
    Loan(Hub& hub, const Round::Token& token)
        : voucher(hub.wearable(token.id)), round(hub, token, hub.now_s()) {}

    std::weak_ptr<Wearable> voucher;
    Round round;
  };

  Hub& hub_;
  std::list<Loan> loans_;
};

}  // namespace samepulse::service
