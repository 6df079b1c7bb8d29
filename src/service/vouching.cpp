#include "service/vouching.hpp"

namespace samepulse::service {

void Vouching::begin(Id voucher, std::optional<Id> only, Id caller) {
  if (!hub_.vouching()) throw Refusal(Refusal::forbidden, "vouching is turned off");
  const auto wearable = hub_.wearable(voucher);
  if (!wearable || !wearable->authenticator().may_vouch()) {
    throw Refusal(Refusal::conflict, "the token must be trusted, and not be at the end of a chain");
  }
  if (wearable->is_lent()) throw Refusal(Refusal::conflict, "the token is in use");
  Loan& loan = loans_.emplace_back(
      hub_, Round::Token{voucher, &wearable->authenticator(),
                         hub_.registry().find(voucher)->pairing.simulated, wearable->sensor(),
                         wearable->clock().uncertainty_s(), only, caller});
  wearable->lend_to([&loan](const Frame& frame) { loan.round.push(frame); });
}

void Vouching::tick() {
  loans_.remove_if([](Loan& loan) {
    loan.round.tick();
    const auto voucher = loan.voucher.lock();
    if (voucher && loan.round.is_over()) voucher->lend_to(nullptr);
    return loan.round.is_over();
  });
}

}  // namespace samepulse::service
