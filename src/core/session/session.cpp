#include "core/session/session.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::session {
namespace {

/// Skin conductance seldom keeps one value for longer.
constexpr double kContactStandsS = 30;
constexpr double kBatchesStandS = 3 * kLongestBatchS;

}  // namespace

Session::Session(Deadlines deadlines, Listener listener)
    : deadlines_(deadlines), listener_(std::move(listener)) {}

void Session::open(double now_s, Signal signal) {
  now_s_ = opened_s_ = signal_s_ = heard_s_ = recognised_s_ = unbroken_s_ = now_s;
  skin_from_s_ = on_skin_s_ = now_s;
  pause_s_ = batch_s_ = 0;
  has_broken_ = false;
  disputes_ = 0;
  self_recognised_s_ = -HUGE_VAL;
  suspected_s_.reset();
  calm();
  owed_.reset();
  signal_lost_ = awaits_signal_ = signal == Signal::awaited;
  terms_ = {.ends_s = now_s + deadlines_.longest_session};
  enrolling_ = true;
  break_.reset();
  change({now_s, State::enrolling, Reason::opened});
}

void Session::impose(const Terms& terms) {
  terms_.worn_by_s = std::min(terms_.worn_by_s, terms.worn_by_s);
  if (state_ != State::trusted)
    terms_.trusted_by_s = std::min(terms_.trusted_by_s, terms.trusted_by_s);
  terms_.ends_s = std::min(terms_.ends_s, terms.ends_s);
  nothing_due_before_s_ = -HUGE_VAL;
}

double Session::contact_stands_until_s() const {
  const bool has_shown_skin = on_skin_s_ > opened_s_;
  return has_shown_skin && skin_from_s_ <= recognised_s_ ? on_skin_s_ + kContactStandsS : -HUGE_VAL;
}

double Session::unless_in_contact(double from_s, double limit_s) const {
  return std::clamp(contact_stands_until_s(), from_s + limit_s,
                    from_s + limit_s * std::max(deadlines_.patience_in_contact, 1.0));
}

std::optional<Event> Session::next_deadline() const {
  if (state_ == State::locked) return std::nullopt;
  Event next{terms_.ends_s, State::locked, Reason::too_old};
  const auto consider = [&next](double time_s, Reason reason, State state = State::locked) {
    if (time_s < next.time_s) next = {time_s, state, reason};
  };
  consider(terms_.trusted_by_s, Reason::not_enrolled);
  if (!awaits_signal_) consider(signal_s_ + deadlines_.lock_in_silence, Reason::no_signal);
  if (enrolling_) {
    consider(terms_.worn_by_s + batch_s_, Reason::not_worn);
    consider(unless_in_contact(opened_s_, deadlines_.enrol_within), Reason::no_pulse_to_enrol);
  }
  if (state_ == State::enrolling) return next;
  consider(unless_in_contact(recognised_s_, deadlines_.lock_unrecognised),
           Reason::unrecognised_too_long);
  if (disputes_ > 0) consider(disputed_s_ + deadlines_.lock_disputed, Reason::second_differs);
  if (break_) {
    consider(std::min({break_->judged_by_s + batch_s_,
                       unless_in_contact(break_->from_s, deadlines_.lock_after_dropout),
                       unless_in_contact(break_->take_off_s, deadlines_.lock_after_take_off)}),
             Reason::unrecognised_after_hole);
    if (break_->off_skin_s)
      consider(*break_->off_skin_s + deadlines_.lock_off_skin, Reason::off_skin);
  }
  if (state_ == State::trusted) {
    consider(recognised_s_ + pause_s_ + batch_s_ + deadlines_.doubt_unrecognised,
             Reason::unrecognised, State::doubt);
    consider(overdue_s(), Reason::hole, State::doubt);
  }
  return next;
}

void Session::pass_deadlines(double now_s) {
  auto due = next_deadline();
  for (; due && due->time_s <= now_s; due = next_deadline()) change(*due);
  nothing_due_before_s_ = due ? due->time_s : HUGE_VAL;
}

/// Frames that are late and whole are a batch, and the next will be as late.
void Session::note_lateness(double late_s) {
  const bool is_batch = late_s > deadlines_.doubt_in_silence / 2;
  batch_s_ = is_batch ? std::min(late_s, kLongestBatchS) : 0;
  batch_expires_s_ = is_batch ? now_s_ + kBatchesStandS : HUGE_VAL;
  nothing_due_before_s_ = -HUGE_VAL;
}

/// Some deadlines wait for a batch, but only for its frames from before them.
void Session::hold_to_deadlines(double frame_s) {
  if (enrolling_ && frame_s >= terms_.worn_by_s) change({now_s_, State::locked, Reason::not_worn});
  if (state_ == State::doubt && break_ && !owed_ && frame_s >= break_->judged_by_s)
    change({now_s_, State::locked, Reason::unrecognised_after_hole});
}

/// Old frames leave room for a hand-over that they don't show.
bool Session::is_stale() const {
  return now_s_ - heard_s_ > kLongestDropoutS;
}

void Session::signal_lost(double from_s) {
  signal_s_ = std::min(signal_s_, from_s);
  signal_lost_ = true;
  nothing_due_before_s_ = -HUGE_VAL;
}

void Session::broke(guard::Break cause, double now_s, Reason reason) {
  advance(now_s);
  if (cause == guard::Break::take_off) {
    lose_contact_channel();
    if (enrolling_)
      change(
          {now_s_, State::locked, reason == Reason::hole ? Reason::hole_while_enrolling : reason});
  }
  if (state_ == State::trusted) change({now_s_, State::doubt, reason});
  if (!break_) break_ = {.from_s = now_s, .judged_by_s = now_s + deadlines_.recognise_after_break};
  if (cause == guard::Break::take_off) break_->take_off_s = std::min(break_->take_off_s, now_s);
  has_broken_ = true;
  unbroken_s_ = now_s;
  self_recognised_s_ = -HUGE_VAL;
  owed_.reset();
  nothing_due_before_s_ = -HUGE_VAL;
}

void Session::on_skin(double as_of_s) {
  if (as_of_s <= on_skin_s_) return;
  advance(as_of_s);
  if (as_of_s - std::exchange(on_skin_s_, as_of_s) > kContactStandsS)
    skin_from_s_ = std::max(skin_from_s_, as_of_s);
  if (has_unbroken_contact()) worn(as_of_s);
}

void Session::left_skin(double now_s) {
  const bool is_first = !break_;
  broke(guard::Break::take_off, now_s, Reason::off_skin);
  if (is_first) break_->restarts_on_skin = true;
  if (!break_->off_skin_s) break_->off_skin_s = now_s;
}

void Session::back_on_skin(double now_s) {
  if (!break_) return;
  break_->off_skin_s.reset();
  // Only once, or a band that kept coming off would give a stranger try after try.
  if (!std::exchange(break_->restarts_on_skin, false)) return;
  break_->take_off_s = now_s;
  break_->judged_by_s = now_s + deadlines_.recognise_after_break;
}

void Session::worn(double now_s) {
  advance(now_s);
  terms_.worn_by_s = std::max(terms_.worn_by_s, now_s + deadlines_.lock_unworn);
}

void Session::enrolled(double now_s) {
  advance(now_s);
  if (!is_enrolling() || lacks_signal()) return;
  self_recognised_s_ = now_s;
  trust_once_fresh(now_s, Reason::enrolled);
}

void Session::lose_template() {
  if (state_ == State::locked) return;
  enrolling_ = true;
  self_recognised_s_ = -HUGE_VAL;
  calm();
  owed_.reset();
  change({now_s_, State::enrolling, Reason::opened});
}

void Session::recognised(double now_s, double age_s, Reason reason) {
  advance(now_s);
  if (lacks_signal() || (state_ != State::trusted && state_ != State::doubt)) return;
  const bool lent = reason == Reason::second_agrees;
  if (!lent) self_recognised_s_ = now_s - age_s;
  if (disputes_ > 0) return;
  const double as_of_s = lent ? std::max(now_s - age_s, recognised_s_) : now_s - age_s;
  trust_once_fresh(as_of_s, reason);
}

void Session::trust_once_fresh(double as_of_s, Reason reason) {
  if (state_ != State::trusted && is_stale()) {
    owed_ = {as_of_s, reason};
  } else {
    trust(as_of_s, reason);
  }
}

void Session::matched(double now_s) {
  advance(now_s);
  if (state_ == State::enrolling && !lacks_signal()) trust(now_s, Reason::matched);
}

void Session::suspect(double now_s, Reason reason) {
  advance(now_s);
  self_recognised_s_ = -HUGE_VAL;
  if (reason == Reason::suspected && !std::exchange(is_suspected_, true)) suspected_s_ = now_s_;
  owed_.reset();
  if (state_ == State::trusted) change({now_s_, State::doubt, reason});
}

void Session::dispute(double now_s) {
  advance(now_s);
  owed_.reset();
  if (disputes_++ == 0) suspected_s_ = disputed_s_ = now_s_;
  nothing_due_before_s_ = -HUGE_VAL;
  if (state_ == State::trusted) change({now_s_, State::doubt, Reason::second_differs});
}

void Session::lock(double now_s, Reason reason) {
  advance(now_s);
  change({now_s_, State::locked, reason});
}

void Session::trust(double as_of_s, Reason reason) {
  if (reason == Reason::enrolled) enrolling_ = false;
  recognised_s_ = as_of_s;
  pause_s_ = 0;
  break_.reset();
  suspected_s_.reset();
  calm();
  owed_.reset();
  waive_trust();
  change({now_s_, State::trusted, reason});
  // A short deadline may have passed while the signal behind it was being judged.
  advance(now_s_);
}

void Session::change(const Event& event) {
  if (event.state == State::locked) owed_.reset();
  nothing_due_before_s_ = -HUGE_VAL;
  now_s_ = std::max(now_s_, event.time_s);
  if (std::exchange(state_, event.state) != event.state) {
    listener_({now_s_, event.state, event.reason});
  }
}

}  // namespace samepulse::session
