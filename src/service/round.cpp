#include "service/round.hpp"

#include <fmt/core.h>

namespace samepulse::service {
namespace {

using match::Decision;

/// No matcher scores so much less signal than its first checkpoint takes.
constexpr double kCountBeforeCheckpointS = 1;
/// One that lies on the desk is turned away unjudged, or each look for another would count against
/// it.
constexpr double kFeltPulseWithinS = 10;
constexpr auto kNoSamples = "no signal from the wearable: check that it is on, and sending";

}  // namespace

std::vector<Id> Round::entrants(Hub& hub, const Token& token) {
  const double now_s = hub.now_s();
  std::multimap<double, Id> by_request;
  double wait_s = HUGE_VAL;
  for (const auto& [id, device] : hub.registry().devices()) {
    const auto wearable = hub.wearable(id);
    const auto asks_since_s = wearable ? wearable->asks_since(now_s) : std::nullopt;
    if (!asks_since_s || wearable->in_match() || device.limits.disabled() ||
        device.pairing.simulated != token.simulated || token.only.value_or(id) != id ||
        (token.vouches && !hub.chain().may_vouch(token.id, id))) {
      continue;
    }
    wait_s = std::min(wait_s, device.wait_s(now_s));
    if (device.wait_s(now_s) == 0) by_request.emplace(*asks_since_s, id);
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
    : hub_(hub), token_(token), start_s_(start_s) {
  for (const Id id : entrants(hub, token)) {
    const auto wearable = hub.wearable(id);
    Entry& entry = entries_.emplace_back(Entry{id, wearable});
    hub.registry().find(id)->attempts.take(hub.now_s());
    wearable->begin_match(hub.surroundings().matcher, token.sensor, start_s);
    if (!wearable->clock().is_known()) {
      turn_away(entry, kNoSamples);
    } else if (token.uncertainty_s + wearable->clock().uncertainty_s() > kMostUncertaintyS) {
      turn_away(entry, "the timing is too uncertain: move both devices to a quicker connection");
    }
    hub.announce(id);
  }
}

void Round::turn_away(Entry& entry, const std::string& reason) {
  if (const auto wearable = entry.wearable.lock()) wearable->wearer().abandon_match();
  entry.verdict = {Decision::retry, reason};
}

void Round::push(const Frame& token_frame) {
  const double first_checkpoint_s = start_s_ + hub_.surroundings().matcher.checkpoints_s().front();
  if (!counted_ && token_frame.time_s >= first_checkpoint_s - kCountBeforeCheckpointS)
    count_failures();
  for (const Entry& entry : entries_) {
    if (const auto wearable = entry.wearable.lock()) wearable->wearer().push_token(token_frame);
  }
}

void Round::count_failures() {
  counted_ = true;
  std::vector<Id> ids;
  for (Entry& entry : entries_) {
    const auto wearable = entry.wearable.lock();
    if (!wearable || !wearable->wearer().is_matching()) continue;
    entry.counted = wearable->monitor().pulse_s() > start_s_ - kFeltPulseWithinS;
    if (entry.counted) {
      ids.push_back(entry.id);
    } else {
      turn_away(entry, std::string(describe(match::Reason::no_wearable_pulse)));
    }
  }
  try {
    hub_.registry().count_failures(ids);
  } catch (const StorageError& error) {
    hub_.surroundings().log(error.what());
    for (Entry& entry : entries_) {
      if (std::exchange(entry.counted, false))
        turn_away(entry, "the service can't record the attempt: see its log");
    }
  }
}

std::optional<Round::Verdict> Round::verdict_on(const Entry& entry) {
  if (entry.verdict) return entry.verdict;
  const auto wearable = entry.wearable.lock();
  if (!wearable) return Verdict{Decision::retry, "the wearable disconnected"};
  const auto result = wearable->wearer().take_result();
  if (!result) return std::nullopt;
  Verdict verdict{result->decision(), std::string(describe(result->reason))};
  if (result->score != 0) verdict.score = result->score;
  if (verdict.decision == Decision::accept) return admit(entry.id, *wearable, verdict);
  if (verdict.decision == Decision::retry && trouble_ &&
      result->reason != match::Reason::no_wearable_pulse)
    verdict.reason = *trouble_;
  return verdict;
}

Round::Verdict Round::admit(Id id, Wearable& wearable, Verdict accept) {
  if (wearable.wearer().state() == session::State::locked) return accept;
  if (!token_.vouches) {
    hub_.add_root(id, token_.id);
  } else if (!hub_.may_vouch(token_.id) || !hub_.chain().add_vouched(token_.id, id)) {
    hub_.lock(id, session::Reason::vouching_ended);
    return {Decision::retry, "the token may no longer vouch"};
  }
  ++wearable.counts.accepts;
  return accept;
}

void Round::collect(const std::optional<std::string>& cancelled) {
  std::vector<Id> passed;
  std::vector<Id> failed;
  for (Entry& entry : entries_) {
    entry.verdict = verdict_on(entry);
    if (!entry.verdict && cancelled) turn_away(entry, *cancelled);
    if (entry.verdict && entry.counted)
      (entry.verdict->decision == Decision::accept ? passed : failed).push_back(entry.id);
  }
  try {
    hub_.registry().end_tries(passed, failed);
  } catch (const StorageError& error) {
    hub_.surroundings().log(error.what());
  }
  for (const Entry& entry : entries_) {
    if (!entry.verdict) continue;
    if (const auto wearable = entry.wearable.lock()) wearable->end_match();
    hub_.announce_result(entry.id, entry.verdict->decision, entry.verdict->reason,
                         entry.verdict->score);
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.verdict.has_value(); });
}

}  // namespace samepulse::service
