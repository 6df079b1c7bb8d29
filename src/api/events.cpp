#include "api/events.hpp"

#include <utility>

namespace samepulse::api {
namespace {

samepulse_state published(session::State state) {
  if (state == session::State::trusted) return SAMEPULSE_TRUSTED;
  if (state == session::State::doubt) return SAMEPULSE_DOUBT;
  return state == session::State::enrolling ? SAMEPULSE_ENROLLING : SAMEPULSE_LOCKED;
}

samepulse_opening published(session::Opening opening) {
  if (opening == session::Opening::password) return SAMEPULSE_OPENED_BY_PASSWORD;
  return opening == session::Opening::match ? SAMEPULSE_OPENED_BY_MATCH
                                            : SAMEPULSE_OPENED_BY_VOUCHING;
}

samepulse_wear published(session::Wear wear) {
  if (wear == session::Wear::unknown) return SAMEPULSE_WEAR_UNKNOWN;
  return wear == session::Wear::on_skin ? SAMEPULSE_WEAR_ON_SKIN : SAMEPULSE_WEAR_OFF_SKIN;
}

samepulse_decision published(match::Decision decision) {
  if (decision == match::Decision::accept) return SAMEPULSE_ACCEPT;
  return decision == match::Decision::reject ? SAMEPULSE_REJECT : SAMEPULSE_RETRY;
}

samepulse_reason published(session::Reason reason) {
  using enum session::Reason;
  switch (reason) {
    case opened:
      return SAMEPULSE_REASON_LOGGED_IN;
    case enrolled:
      return SAMEPULSE_REASON_ENROLLED;
    case recognised:
      return SAMEPULSE_REASON_RECOGNISED;
    case suspected:
      return SAMEPULSE_REASON_SUSPECTED;
    case unrecognised:
    case unrecognised_too_long:
    case unrecognised_after_hole:
      return SAMEPULSE_REASON_UNRECOGNISED;
    case hole:
    case hole_while_enrolling:
      return SAMEPULSE_REASON_HOLE;
    case stranger:
    case looped:
      return SAMEPULSE_REASON_STRANGER;
    case no_signal:
      return SAMEPULSE_REASON_NO_SIGNAL;
    case contact_lost:
    case off_skin:
      return SAMEPULSE_REASON_CONTACT_LOST;
    case not_worn:
    case no_pulse_to_enrol:
      return SAMEPULSE_REASON_POOR_WEARABLE;
    case too_old:
      return SAMEPULSE_REASON_TOO_OLD;
    case matched:
    case second_agrees:
      return SAMEPULSE_REASON_SAME_PULSE;
    case not_matched:
    case second_differs:
      return SAMEPULSE_REASON_DIFFERENT_PULSE;
    case link_lost:
    case link_weak:
      return SAMEPULSE_REASON_OUT_OF_REACH;
    default:
      return SAMEPULSE_REASON_LOGGED_OUT;
  }
}

samepulse_reason published(match::Reason reason) {
  using enum match::Reason;
  switch (reason) {
    case same_pulse:
      return SAMEPULSE_REASON_SAME_PULSE;
    case different_pulse:
    case out_of_step:
      return SAMEPULSE_REASON_DIFFERENT_PULSE;
    case too_short:
      return SAMEPULSE_REASON_TOO_SHORT;
    case holes:
      return SAMEPULSE_REASON_HOLE;
    case no_token_pulse:
    case token_corrupted:
      return SAMEPULSE_REASON_POOR_TOKEN;
    case no_wearable_pulse:
    case wearable_corrupted:
      return SAMEPULSE_REASON_POOR_WEARABLE;
    default:
      return SAMEPULSE_REASON_INCONCLUSIVE;
  }
}

}  // namespace

samepulse_witnesses published(const session::Witnesses& witnesses) {
  return {published(witnesses.light), published(witnesses.motion), published(witnesses.contact),
          witnesses.shape.quality,    witnesses.shape.score,       witnesses.suspicion,
          witnesses.second_score,     witnesses.second_s};
}

void Events::add(const session::Event& event) {
  state_ = published(event.state);
  opened_by_ = published(event.opened_by);
  push(event.time_s, SAMEPULSE_NO_DECISION, static_cast<std::uint8_t>(event.reason), 0);
}

void Events::add(const match::Result& result, double now_s) {
  push(now_s, published(result.decision()), static_cast<std::uint8_t>(result.reason), result.score);
}

void Events::push(double time_s, samepulse_decision decision, std::uint8_t reason, double score) {
  ring_[(first_ + count_) % ring_.size()] = {time_s,
                                             score,
                                             static_cast<std::uint8_t>(state_),
                                             static_cast<std::uint8_t>(opened_by_),
                                             static_cast<std::uint8_t>(decision),
                                             reason};
  if (count_ < ring_.size()) {
    ++count_;
  } else {
    first_ = (first_ + 1) % ring_.size();
    ++dropped_;
  }
}

std::optional<samepulse_event> Events::take() {
  if (count_ == 0) return std::nullopt;
  const Waiting oldest = std::exchange(ring_[first_], {});
  first_ = (first_ + 1) % ring_.size();
  --count_;
  const auto event_for = [&](auto reason) -> samepulse_event {
    return {oldest.time_s,
            static_cast<samepulse_state>(oldest.state),
            static_cast<samepulse_decision>(oldest.decision),
            published(reason),
            std::exchange(dropped_, 0),
            oldest.score,
            &describe(reason).front(),
            static_cast<samepulse_opening>(oldest.opened_by),
            &code(reason).front()};
  };
  if (oldest.decision != SAMEPULSE_NO_DECISION)
    return event_for(static_cast<match::Reason>(oldest.reason));
  return event_for(static_cast<session::Reason>(oldest.reason));
}

}  // namespace samepulse::api
