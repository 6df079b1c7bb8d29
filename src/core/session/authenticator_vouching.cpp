// Vouching, in which a trusted wearable is the token for another. The rules:
//  - The voucher must be trusted, by a match, from the start of the attempt to the grant.
//  - No wearable hangs more than `kMostSteps` below one that a look unlocked, or outlives that
//    one's session.
//  - A wearable locks with its voucher, so none may vouch for one that it hangs from.
#include <algorithm>

#include "core/session/authenticator.hpp"

namespace samepulse::session {
namespace {

constexpr int kMostSteps = 2;

}  // namespace

void Chain::allow_vouching(bool allowed, double now_s) {
  allowed_ = allowed;
  if (allowed) return;
  for (Authenticator* member : members_) {
    if (member->match_ && member->match_->token.voucher != nullptr)
      member->turn_away(match::Reason::voucher_lost);
    if (member->vouched_by()) member->lock(now_s, Reason::vouching_ended);
    member->finish_call();
  }
}

void Chain::revoke(std::int64_t device, double now_s) {
  for (Authenticator* member : members_) {
    if (member->match_ && member->match_->token.rests_on(device))
      member->turn_away(match::Reason::voucher_lost);
    if (member->token_ && member->token_->rests_on(device)) member->lock(now_s, Reason::revoked);
    member->finish_call();
  }
}

std::optional<std::int64_t> Authenticator::vouched_by() const {
  return token_ && token_->voucher != nullptr ? std::optional(token_->id) : std::nullopt;
}

/// How far it hangs below `top`, if it does. With null, below the look that its trust comes from.
std::optional<int> Authenticator::steps_below(const Authenticator* top) const {
  int steps = 0;
  for (const Authenticator* link = this; link != top; ++steps) {
    if (link == nullptr) return std::nullopt;
    link = link->token_ ? link->token_->voucher : nullptr;
  }
  return top != nullptr ? steps : steps - 1;
}

bool Authenticator::may_vouch() const {
  return setup_.chain != nullptr && setup_.chain->allowed_ &&
         standing_.matched_state() == State::trusted && steps_below(nullptr) < kMostSteps;
}

bool Authenticator::may_vouch_for(const Authenticator& other) const {
  if (!may_vouch() || other.setup_.chain != setup_.chain || steps_below(&other)) return false;
  const int room = kMostSteps - *steps_below(nullptr) - 1;
  return !other.has_vouched_ ||
         std::ranges::all_of(setup_.chain->members_, [&](const Authenticator* member) {
           return member->steps_below(&other).value_or(0) <= room;
         });
}

void Authenticator::let_down_the_vouched() {
  const State state = standing_.matched_state();
  if (!has_vouched_ || state == State::trusted) return;
  for (Authenticator* member : setup_.chain->members_) {
    if (member->match_ && member->match_->token.voucher == this) {
      member->turn_away(match::Reason::voucher_lost);
      member->finish_call();
    }
  }
  if (state == State::locked) lock_the_vouched();
}

void Authenticator::lock_the_vouched() {
  if (!has_vouched_) return;
  for (Authenticator* member : setup_.chain->members_) {
    if (member->token_ && member->token_->voucher == this)
      member->lock(now_s_, Reason::voucher_locked);
  }
}

}  // namespace samepulse::session
