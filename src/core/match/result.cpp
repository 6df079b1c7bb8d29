#include "core/match/result.hpp"

namespace samepulse::match {

Decision decision_of(Reason reason) {
  if (reason == Reason::same_pulse) return Decision::accept;
  const bool unlike = reason == Reason::different_pulse || reason == Reason::out_of_step;
  return unlike ? Decision::reject : Decision::retry;
}

std::string_view name(Decision decision) {
  if (decision == Decision::accept) return "accept";
  return decision == Decision::reject ? "reject" : "retry";
}

std::string_view describe(Reason reason) {
  switch (reason) {
    case Reason::same_pulse:
      return "the same pulse";
    case Reason::different_pulse:
      return "not the same pulse";
    case Reason::out_of_step:
      return "not the same pulse at the same time: check that the two clocks agree";
    case Reason::too_short:
      return "too short: record both at once, for longer";
    case Reason::holes:
      return "holes in the signal: keep both sensors in place";
    case Reason::no_token_pulse:
      return "no pulse in the token: hold still, in good light or firm contact";
    case Reason::no_wearable_pulse:
      return "no pulse in the wearable: fit it snugly, and hold still";
    case Reason::token_corrupted:
      return "the token's pulse is too disturbed: hold still";
    case Reason::wearable_corrupted:
      return "the wearable's pulse is too disturbed: hold still";
    case Reason::both_faint:
      return "no clear pulse in either signal: fit the wearable snugly, and hold still";
    case Reason::inconclusive:
    case Reason::briefly_unlike:
      break;
  }
  return "too little evidence either way: hold still, and try for longer";
}

}  // namespace samepulse::match
