#include "service/plain_words.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace samepulse::service {
namespace {

template <typename Reason>
using Wording = std::pair<Reason, std::string_view>;

/// A reason that isn't listed is plain as the core words it.
template <typename Reason, std::size_t Count>
std::string_view look_up(const std::array<Wording<Reason>, Count>& wordings, Reason reason) {
  const auto found = std::ranges::find(wordings, reason, &Wording<Reason>::first);
  return found != wordings.end() ? found->second : describe(reason);
}

}  // namespace

std::string_view in_plain_words(session::Reason reason) {
  using enum session::Reason;
  static constexpr auto kWordings = std::to_array<Wording<session::Reason>>({
      {opened, "unlocked by a password"},
      {enrolled, "it has learnt your pulse"},
      {recognised, "it recognises your pulse"},
      {matched, "its pulse matched yours"},
      {second_agrees, "it felt the same pulse as your other wearable"},
      {second_differs, "it felt another pulse than your other wearable did"},
      {suspected, "the pulse doesn't look like yours"},
      {unrecognised, "it hasn't recognised your pulse lately"},
      {hole, "it lost your pulse for a moment, and may have come off"},
      {stranger, "another wearer put it on"},
      {no_signal, "it lost your pulse: it came off, or stopped sending"},
      {contact_lost, "it came off"},
      {off_skin, "it seems to have come off"},
      {looped, "its pulse repeated itself, as a recording would"},
      {not_worn, "nobody seemed to wear it"},
      {not_enrolled, "it didn't learn your pulse in time"},
      {no_pulse_to_enrol, "your pulse was too unclear for it to learn"},
      {hole_while_enrolling, "it lost your pulse before it had learnt it"},
      {unrecognised_too_long, "it went too long without recognising your pulse"},
      {unrecognised_after_hole, "it came off, and the pulse since isn't yours"},
      {too_old, "it had been unlocked for as long as is allowed"},
      {not_matched, "its pulse couldn't be matched to yours"},
      {link_lost, "it went out of reach, or was switched off"},
      {link_weak, "it stayed far from where it was unlocked"},
      {revoked, "it, or the device that unlocked it, was revoked"},
  });
  return look_up(kWordings, reason);
}

std::string_view in_plain_words(match::Reason reason, bool vouched) {
  using enum match::Reason;
  const auto wordings = std::to_array<Wording<match::Reason>>({
      {too_short, "there was too little pulse to compare: try again"},
      {holes, "the pulse broke off: keep the wearable on, and hold still"},
      {no_token_pulse, vouched ? "no pulse in the wearable that vouches: fit it snugly"
                               : "no pulse showed in your face: hold still, in good light"},
      {token_corrupted, vouched
                            ? "the wearable that vouches was disturbed: hold still"
                            : "the pulse in your face was disturbed: hold still, in steady light"},
      {voucher_lost, vouched ? "the other wearable may no longer vouch" : "the phone was revoked"},
  });
  return look_up(wordings, reason);
}

}  // namespace samepulse::service
