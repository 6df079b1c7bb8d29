#include "core/match/result.hpp"

#include "core/words.hpp"

namespace samepulse::match {
namespace {

using enum Reason;

constexpr auto kReasons = std::to_array<ReasonWords<Reason>>({
    {same_pulse, "same_pulse", "the same pulse"},
    {different_pulse, "different_pulse", "not the same pulse"},
    {too_short, "too_short", "too short: record both at once, for 12 to 30 seconds"},
    {holes, "holes", "holes in the signal: keep both sensors in place"},
    {no_token_pulse, "no_token_pulse",
     "no pulse in the token: hold still, in good light or firm contact"},
    {no_wearable_pulse, "no_wearable_pulse",
     "no pulse in the wearable: fit it snugly, and hold still"},
    {token_corrupted, "token_corrupted", "the token's pulse is too disturbed: hold still"},
    {wearable_corrupted, "wearable_corrupted", "the wearable's pulse is too disturbed: hold still"},
    {both_faint, "both_faint",
     "no clear pulse in either signal: fit the wearable snugly, and hold still"},
    {inconclusive, "inconclusive",
     "too little evidence either way: hold still, and try for longer"},
    {briefly_unlike, "briefly_unlike",
     "too little evidence either way: hold still, and try for longer"},
    {out_of_step, "out_of_step",
     "not the same pulse at the same time: check that the two clocks agree"},
    {no_samples, "no_samples", "no signal from the wearable: check that it is on, and sending"},
    {uncertain_timing, "uncertain_timing",
     "the timing is too uncertain: move both devices to a quicker connection"},
    {voucher_lost, "voucher_lost", "the token may no longer vouch"},
    {not_stored, "not_stored", "the attempt can't be recorded: see the service's log"},
    {no_verdict, "no_verdict", "no word from the phone in time: keep it near, and try again"},
});
static_assert(lists_each_in_order(kReasons, no_verdict));

}  // namespace

Decision decision_of(Reason reason) {
  if (reason == Reason::same_pulse) return Decision::accept;
  const bool unlike = reason == Reason::different_pulse || reason == Reason::out_of_step;
  return unlike ? Decision::reject : Decision::retry;
}

std::string_view name(Decision decision) {
  if (decision == Decision::accept) return "accept";
  return decision == Decision::reject ? "reject" : "retry";
}

std::string_view code(Reason reason) {
  return kReasons[static_cast<std::size_t>(reason)].code;
}

std::string_view describe(Reason reason) {
  return kReasons[static_cast<std::size_t>(reason)].sentence;
}

}  // namespace samepulse::match
