#include "service/round.hpp"

#include <fmt/core.h>

#include "service/plain_words.hpp"

namespace samepulse::service {

using match::Decision;

namespace {

bool may_be_the_tokens_fault(match::Reason reason) {
  using enum match::Reason;
  return reason != no_wearable_pulse && reason < no_samples;
}

}  // namespace

bool Round::Token::suits(const Device& wearable) const {
  const Pairing& pairing = wearable.pairing;
  return pairing.simulated == simulated && only.value_or(pairing.id) == pairing.id &&
         (voucher == nullptr || voucher->may_vouch_for(*wearable.authenticator));
}

bool Round::wants_one(Hub& hub, const Device& device) {
  const auto wearable = hub.wearable(device.pairing.id);
  return wearable && !wearable->in_match() && device.authenticator->asks_since() &&
         !device.limits().disabled();
}

std::vector<Id> Round::entrants(Hub& hub, const Token& token) {
  std::multimap<double, Id> by_request;
  double wait_s = HUGE_VAL;
  for (const auto& [id, device] : hub.registry().devices()) {
    if (!wants_one(hub, device) || !token.suits(device)) continue;
    const session::Authenticator& authenticator = *device.authenticator;
    wait_s = std::min(wait_s, authenticator.wait_s());
    if (authenticator.wait_s() == 0) by_request.emplace(*authenticator.asks_since(), id);
  }
  if (std::isinf(wait_s)) {
    throw Refusal(Refusal::conflict, fmt::format("no {}wearable asks to be unlocked",
                                                 token.simulated ? "simulated " : ""));
  }
  if (by_request.empty())
    throw Refusal(Refusal::too_many,
                  fmt::format("too many tries: wait {:.0f} s", std::ceil(wait_s)));
  std::vector<Id> ids;
  for (const auto& [since_s, id] : by_request) {
    if (ids.size() < kMostWearables) ids.push_back(id);
  }
  return ids;
}

Round::Round(Hub& hub, const Token& token, double start_s)
    : hub_(hub),
      vouches_(token.voucher != nullptr),
      phone_(vouches_ ? token.allowed_by : token.id) {
  for (const Id id : entrants(hub, token)) {
    const auto wearable = hub.wearable(id);
    const double uncertainty_s = token.uncertainty_s + wearable->clock().uncertainty_s();
    if (!wearable->begin_match(hub.surroundings().matcher, token.sensor,
                               {token.id, token.voucher, uncertainty_s, token.allowed_by}, start_s))
      continue;
    entries_.push_back({id, wearable});
    hub.announce(id);
  }
}

std::vector<Id> Round::undecided() const {
  std::vector<Id> ids(entries_.size());
  std::ranges::transform(entries_, ids.begin(), &Entry::id);
  return ids;
}

void Round::push(const Frame& token_frame) {
  for (const Entry& entry : entries_) {
    if (const auto wearable = entry.wearable.lock())
      wearable->authenticator().push_token(token_frame);
  }
}

std::optional<Verdict> Round::verdict_on(const Entry& entry) const {
  const auto wearable = entry.wearable.lock();
  if (!wearable) return Verdict{Decision::retry, "disconnected", "the wearable disconnected"};
  const auto result = wearable->authenticator().result();
  if (!result) return std::nullopt;
  Verdict verdict{result->decision(), code(result->reason),
                  std::string(in_plain_words(result->reason, vouches_))};
  verdict.phone = phone_;
  if (result->score != 0) verdict.score = result->score;
  if (verdict.decision == Decision::retry && trouble_ && may_be_the_tokens_fault(result->reason))
    verdict.reason = *trouble_;
  return verdict;
}

void Round::collect(const std::optional<std::string>& cancelled) {
  std::vector<std::pair<Id, Verdict>> verdicts;
  std::erase_if(entries_, [&](const Entry& entry) {
    auto verdict = verdict_on(entry);
    if (!verdict && cancelled) verdict = {Decision::retry, "cancelled", *cancelled};
    if (!verdict) return false;
    if (const auto wearable = entry.wearable.lock()) wearable->end_match();
    verdicts.emplace_back(entry.id, *verdict);
    return true;
  });
  // The wait that a failure brings is on disk before anyone hears of the failure.
  if (!verdicts.empty()) hub_.save();
  for (const auto& [id, verdict] : verdicts) hub_.announce_result(id, verdict);
}

}  // namespace samepulse::service
