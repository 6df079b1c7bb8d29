// Matches. The rules:
//  - A try is counted, and the count stored, before it is judged. Only an accept or a login clears
//    the count.
//  - A hole may hide a hand-over, so only the wearable's signal since its last hole is matched.
//  - Another device's accept counts only if it matched beats of that stretch, a moment ago.
//  - All that can forbid an accept is asked before anything is told.
//  - An accept enrols from the beats that matched, and none from well before them. It leads to
//    `trusted` if the wearer had a template, and else to `enrolling`. A reject locks, however the
//    session was opened.
#include <cmath>
#include <utility>

#include "core/session/authenticator.hpp"

namespace samepulse::session {
namespace {

using match::Decision;

constexpr double kRequestStandsS = 120;
/// Before the first checkpoint, where no matcher gives a score yet. Between the two, the counts of
/// all wearables that share a token are made, so that one write stores them.
constexpr double kCountAheadS = 1;
constexpr double kStoreAheadS = 0.5;
/// A wearable that lies on the desk is turned away uncounted, or each look for another would count
/// against it.
constexpr double kFeltPulseWithinS = 10;
/// Tries that may end uncounted are limited too: so many at once, and then one in so long.
constexpr double kTriesAtOnce = 6;
constexpr double kTryEveryS = 30;
/// So much of the signal before the beats that matched may be enrolled with them: a camera's usual
/// start, and under half of the guard's first window.
constexpr double kMostUnmatchedS = 2;

bool tells_of_another_wearer(Reason reason) {
  using enum Reason;
  return reason == stranger || reason == looped || reason == no_signal || reason == second_differs;
}

}  // namespace

std::optional<double> Authenticator::asks_since() const {
  const State state = standing_.matched_state();
  if (state == State::doubt) return standing_.time_s;
  if (state == State::locked && told_s_ < asked_s_ + kRequestStandsS) return asked_s_;
  return std::nullopt;
}

double Authenticator::wait_s() const {
  const double rest_s = rested_s_ > told_s_ ? rested_s_ - told_s_ : 0;
  return std::max(limits_.wait_s(told_s_), rest_s - (kTriesAtOnce - 1) * kTryEveryS);
}

bool Authenticator::begin_match(match::ResultSource& attempt, double start_s, const Token& token) {
  if (!candidate().guard || limits_.disabled() || wait_s() > 0) return false;
  if (token.voucher != nullptr && !token.voucher->may_vouch_for(*this)) return false;
  if (token.voucher != nullptr) token.voucher->has_vouched_ = true;
  drop_match();
  verdict_.reset();
  attempt.begin(start_s);
  open_candidate(start_s, start_s);
  match_ = {&attempt, token, start_s};
  if (setup_.store_limits) {
    rested_s_ = std::max(rested_s_, told_s_) + kTryEveryS;
  } else {
    limits_.count_failure(now_s_);
    match_->count = Match::Count::stored;
  }
  if (std::isinf(token.uncertainty_s)) {
    turn_away(match::Reason::no_samples);
  } else if (token.uncertainty_s > Token::kMostUncertaintyS) {
    turn_away(match::Reason::uncertain_timing);
  }
  finish_call();
  return true;
}

void Authenticator::push_token(const Frame& frame) {
  if (match_) count_try_if_due(frame.time_s);
  if (match_) {
    match_->attempt->push(match::Side::token, frame);
    settle();
  }
  finish_call();
}

void Authenticator::count_try_if_due(double token_s) {
  using enum Match::Count;
  const double ahead_s = match_->start_s + match_->attempt->first_checkpoint_s() - token_s;
  if (match_->count == not_yet && ahead_s <= kCountAheadS) {
    if (wear_->pulse_s() <= match_->start_s - kFeltPulseWithinS)
      return turn_away(match::Reason::no_wearable_pulse);
    limits_.count_failure(now_s_);
    match_->count = counted;
  }
  if (match_->count != counted || ahead_s > kStoreAheadS) return;
  if (setup_.store_limits()) {
    match_->count = stored;
    return;
  }
  limits_ = AttemptLimits(std::max(limits_.failures() - 1, 0), limits_.failed_s());
  turn_away(match::Reason::not_stored);
}

void Authenticator::end_side(match::Side side) {
  if (!match_) return;
  if (side == match::Side::wearable) match_->wearable_ended = true;
  match_->attempt->end(side);
  settle();
  finish_call();
}

void Authenticator::abandon_match() {
  drop_match();
  finish_call();
}

bool Authenticator::waits_for_wearable() const {
  return match_ && (match_->attempt->result() || match_->attempt->waits_for(match::Side::wearable));
}

void Authenticator::open_candidate(double now_s, double from_s) {
  candidate().guard->begin_for_match(from_s, *heard_);
  candidate().session.open(now_s, Session::Signal::awaited);
}

void Authenticator::restart_candidate_if_broken() {
  Session& session = candidate().session;
  session.advance(now_s_);
  // The session that is open knows the wearer's signal better, and may see a break that this
  // doesn't.
  const Session& open = current().session;
  const bool is_broken =
      session.has_broken() ||
      (open.has_broken() && open.unbroken_since_s() > session.unbroken_since_s());
  if (!is_broken && (session.state() == State::enrolling || session.state() == State::trusted))
    return;
  session.lock(now_s_, Reason::hole);
  if (match_->attempt->result()) return;
  match_->attempt->forget_wearable();
  match_->heard_from_s.reset();
  open_candidate(now_s_, last_frame_s_);
}

void Authenticator::settle() {
  if (!match_->attempt->result()) return;
  match::Result result = *match_->attempt->result();
  const double known_s = match_->start_s + result.after_s;
  const bool accepts = result.decision() == Decision::accept;
  const bool waits = now_s_ < known_s || (accepts && candidate().session.awaits_rest_of_batch());
  if (waits && !match_->wearable_ended) return;
  // A deadline that has passed comes first, since its lock may reach the token.
  current().session.advance(now_s_);
  tell_if_older_than(now_s_);
  if (match_ && accepts) {
    // As when the token started late, or had a hole. The first beats may then be anyone's.
    if (const double from_s = match_->attempt->matched().from_s;
        from_s - heard_->first_s() > kMostUnmatchedS)
      candidate().guard->enrol_again_from(from_s);
    if (const auto objection = objection_to_accept()) result = {*objection, 0, result.after_s};
  }
  if (match_) conclude(result);
}

/// The match may end meanwhile, if its voucher is no longer trusted.
std::optional<match::Reason> Authenticator::objection_to_accept() {
  if (match_->count != Match::Count::stored) return match::Reason::not_stored;
  const match::Interval matched = match_->attempt->matched();
  // A token's pulse may come long after the beats that it matches.
  const Event& latest = untold_ ? *untold_ : standing_;
  if (latest.time_s > matched.until_s && tells_of_another_wearer(latest.reason))
    return match::Reason::holes;
  for (const Enrolment& enrolment : enrolments_) {
    if (enrolment.session.suspected_since_s() > matched.until_s) return match::Reason::holes;
  }
  if (match_->attempt->is_remote()) {
    if (matched.from_s < match_->heard_from_s.value_or(HUGE_VAL) - kMaxBridgedGapS)
      return match::Reason::holes;
    if (now_s_ - matched.until_s > kStalestAcceptS) return match::Reason::no_verdict;
  }
  if (Authenticator* voucher = match_->token.voucher) {
    voucher->hold_to_link(now_s_);
    voucher->current().session.advance(now_s_);
    voucher->finish_call();
    if (!voucher->may_vouch_for(*this)) return match::Reason::voucher_lost;
  }
  const Session& session = candidate().session;
  if (session.state() == State::locked || session.has_broken() || session.lacks_signal())
    return match::Reason::holes;
  return std::nullopt;
}

void Authenticator::turn_away(match::Reason reason) {
  conclude({reason, 0, std::max(0.0, now_s_ - match_->start_s)});
}

void Authenticator::conclude(const match::Result& result) {
  const Token token = match_->token;
  verdict_ = {result, match_->start_s, match_->attempt->matched()};
  const bool accepted = result.decision() == Decision::accept;
  if (accepted) {
    match_.reset();
    limits_.clear();
  }
  drop_match();
  tell_if_older_than(now_s_);
  if (setup_.on_result) setup_.on_result(result, now_s_);
  if (accepted) return grant(token);
  if (result.decision() == Decision::reject || result.reason == match::Reason::briefly_unlike)
    end_session(Reason::not_matched);
}

void Authenticator::grant(const Token& token) {
  current_ = 1 - current_;
  Session& last = candidate().session;
  const bool was_open = last.state() != State::locked;
  const bool was_enrolled = was_open && last.state() != State::enrolling;
  Session::Terms terms{.worn_by_s = now_s_ + setup_.deadlines.worn_within};
  if (was_open || lock_put_off_) terms.trusted_by_s = last.terms().trusted_by_s;
  if (token.voucher != nullptr) terms.ends_s = token.voucher->current().session.terms().ends_s;
  last.lock(now_s_, Reason::matched);

  // Or revoking the earlier token would no longer reach them.
  if (token_ && (token_->id != token.id || token_->allowed_by != token.allowed_by))
    lock_the_vouched();
  token_ = token;
  opened_by_ = token.voucher != nullptr ? Opening::vouching : Opening::match;
  Session& session = current().session;
  session.impose(terms);
  current().guard->keep_latest();
  if (was_enrolled) session.matched(now_s_);
  hear({now_s_, session.state(), Reason::matched});
}

void Authenticator::drop_match() {
  if (!match_) return;
  if (match_->count != Match::Count::not_yet) limits_.restart_wait(now_s_);
  // Starting afresh wipes its signals.
  match_->attempt->begin(0);
  match_.reset();
  candidate().session.lock(now_s_, Reason::not_matched);
}

}  // namespace samepulse::session
