#include "service/vouching.hpp"

namespace samepulse::service {
namespace {

constexpr double kAnnounceEveryS = 0.25;

}  // namespace

void Vouching::begin(Id voucher, std::optional<Id> only, std::optional<Id> phone) {
  if (!hub_.vouching()) throw Refusal(Refusal::forbidden, "vouching is turned off");
  const auto wearable = hub_.wearable(voucher);
  if (!wearable || !wearable->authenticator().may_vouch()) {
    throw Refusal(Refusal::conflict,
                  "to vouch, a wearable must be trusted, and not be at the end of a chain");
  }
  if (wearable->is_lent()) throw Refusal(Refusal::conflict, "that wearable is vouching already");
  Loan& loan = loans_.emplace_back(
      hub_, Round::Token{voucher, &wearable->authenticator(),
                         hub_.registry().find(voucher)->pairing.simulated, wearable->sensor(),
                         wearable->clock().uncertainty_s(), only, phone});
  wearable->lend_to([&loan](const Frame& frame) { loan.round.push(frame); });
  announce();
}

void Vouching::cancel(Id voucher) {
  for (Loan& loan : loans_) {
    if (loan.id == voucher) loan.round.cancel("the vouching was cancelled");
  }
  tick();
}

void Vouching::tick() {
  const auto ended = loans_.remove_if([](Loan& loan) {
    loan.round.tick();
    const auto voucher = loan.voucher.lock();
    if (voucher && loan.round.is_over()) voucher->lend_to(nullptr);
    return loan.round.is_over();
  });
  if (ended > 0 || hub_.now_s() >= announce_at_s_) announce();
}

std::vector<Id> Vouching::offered() const {
  if (!hub_.vouching()) return {};
  std::vector<const Device*> ready;
  for (const auto& [id, device] : hub_.registry().devices()) {
    if (Round::wants_one(hub_, device) && device.authenticator->wait_s() == 0)
      ready.push_back(&device);
  }
  std::vector<Id> ids;
  for (const auto& [id, device] : hub_.registry().devices()) {
    const auto wearable = hub_.wearable(id);
    if (!wearable || wearable->is_lent() || !device.authenticator->may_vouch()) continue;
    const Round::Token token{id, device.authenticator.get(), device.pairing.simulated};
    const auto can_work = [&](const Device* other) {
      const double uncertainty_s = wearable->clock().uncertainty_s() +
                                   hub_.wearable(other->pairing.id)->clock().uncertainty_s();
      return token.suits(*other) && uncertainty_s <= session::Token::kMostUncertaintyS;
    };
    if (std::ranges::any_of(ready, can_work)) ids.push_back(id);
  }
  return ids;
}

void Vouching::announce() {
  announce_at_s_ = hub_.now_s() + kAnnounceEveryS;
  std::vector<VouchView> running;
  for (const Loan& loan : loans_) {
    const double used_s = std::floor(hub_.now_s() - loan.start_s);
    running.push_back({loan.id, loan.round.undecided(), std::min(1.0, used_s / match::kAttemptS)});
  }
  hub_.announce_vouches(notice::vouches(offered(), running));
}

}  // namespace samepulse::service
