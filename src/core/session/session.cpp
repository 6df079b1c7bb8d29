#include "core/session/session.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::session {

Session::Session(Deadlines deadlines, Listener listener)
    : deadlines_(deadlines), listener_(std::move(listener)) {}

void Session::open(double now_s, Signal signal) {
  now_s_ = opened_s_ = signal_s_ = recognised_s_ = unbroken_s_ = now_s;
  disputes_ = 0;
  self_recognised_s_ = -HUGE_VAL;
  signal_lost_ = awaits_signal_ = signal == Signal::awaited;
  terms_ = {.ends_s = now_s + deadlines_.longest_session};
  enrolling_ = true;
  hole_s_.reset();
  change({now_s, State::enrolling, Reason::opened});
}

void Session::impose(const Terms& terms) {
  terms_.worn_by_s = std::min(terms_.worn_by_s, terms.worn_by_s);
  if (state_ != State::trusted)
    terms_.trusted_by_s = std::min(terms_.trusted_by_s, terms.trusted_by_s);
  terms_.ends_s = std::min(terms_.ends_s, terms.ends_s);
  nothing_due_before_s_ = -HUGE_VAL;
}

std::optional<Event> Session::next_deadline() const {
  if (state_ == State::locked) return std::nullopt;
  Event next{terms_.ends_s, State::locked, Reason::too_old};
  const auto consider = [&next](const Event& event) {
    if (event.time_s < next.time_s) next = event;
  };
  consider({terms_.trusted_by_s, State::locked, Reason::not_enrolled});
  if (!awaits_signal_)
    consider({signal_s_ + deadlines_.lock_without_signal, State::locked, Reason::no_signal});
  if (enrolling_) {
    consider({terms_.worn_by_s, State::locked, Reason::not_worn});
    consider({opened_s_ + deadlines_.enrol_within, State::locked, Reason::no_pulse_to_enrol});
  }
  if (state_ == State::enrolling) return next;
  consider(
      {recognised_s_ + deadlines_.lock_unrecognised, State::locked, Reason::unrecognised_too_long});
  if (disputes_ > 0)
    consider({disputed_s_ + deadlines_.lock_disputed, State::locked, Reason::second_differs});
  if (hole_s_) {
    consider({*hole_s_ + deadlines_.recognise_after_hole, State::locked,
              Reason::unrecognised_after_hole});
  }
  if (state_ == State::trusted) {
    consider({recognised_s_ + deadlines_.doubt_unrecognised, State::doubt, Reason::unrecognised});
    consider({signal_s_ + deadlines_.doubt_without_signal, State::doubt, Reason::hole});
  }
  return next;
}

void Session::pass_deadlines(double now_s) {
  auto due = next_deadline();
  for (; due && due->time_s <= now_s; due = next_deadline()) change(*due);
  nothing_due_before_s_ = due ? due->time_s : HUGE_VAL;
}

void Session::signal_lost(double from_s, double now_s) {
  hole(from_s, now_s);
  signal_s_ = std::min(signal_s_, from_s);
  signal_lost_ = true;
  nothing_due_before_s_ = -HUGE_VAL;
}

void Session::hole(double from_s, double now_s) {
  advance(now_s);
  if (enrolling_) change({now_s_, State::locked, Reason::hole_while_enrolling});
  if (state_ == State::trusted) change({now_s_, State::doubt, Reason::hole});
  if (!hole_s_) hole_s_ = from_s;
  unbroken_s_ = now_s;
  self_recognised_s_ = -HUGE_VAL;
  nothing_due_before_s_ = -HUGE_VAL;
}

void Session::worn(double now_s) {
  advance(now_s);
  terms_.worn_by_s = std::max(terms_.worn_by_s, now_s + deadlines_.lock_unworn);
}

void Session::enrolled(double now_s) {
  advance(now_s);
  if (!is_enrolling() || lacks_signal()) return;
  enrolling_ = false;
  self_recognised_s_ = now_s;
  trust(now_s, Reason::enrolled);
}

void Session::recognised(double now_s, double age_s, Reason reason) {
  advance(now_s);
  if (lacks_signal() || (state_ != State::trusted && state_ != State::doubt)) return;
  const bool lent = reason == Reason::second_agrees;
  if (!lent) self_recognised_s_ = now_s - age_s;
  if (disputes_ == 0) trust(lent ? std::max(now_s - age_s, recognised_s_) : now_s - age_s, reason);
}

void Session::matched(double now_s) {
  advance(now_s);
  if (state_ == State::enrolling && !lacks_signal()) trust(now_s, Reason::matched);
}

void Session::suspect(double now_s) {
  advance(now_s);
  self_recognised_s_ = -HUGE_VAL;
  if (state_ == State::trusted) change({now_s_, State::doubt, Reason::suspected});
}

void Session::dispute(double now_s) {
  advance(now_s);
  if (disputes_++ == 0) disputed_s_ = now_s_;
  nothing_due_before_s_ = -HUGE_VAL;
  if (state_ == State::trusted) change({now_s_, State::doubt, Reason::second_differs});
}

void Session::lock(double now_s, Reason reason) {
  advance(now_s);
  change({now_s_, State::locked, reason});
}

void Session::trust(double as_of_s, Reason reason) {
  recognised_s_ = as_of_s;
  hole_s_.reset();
  waive_trust();
  change({now_s_, State::trusted, reason});
  // A short deadline may have passed while the signal behind it was being judged.
  advance(now_s_);
}

void Session::change(const Event& event) {
  nothing_due_before_s_ = -HUGE_VAL;
  now_s_ = std::max(now_s_, event.time_s);
  if (std::exchange(state_, event.state) != event.state) {
    listener_({now_s_, event.state, event.reason});
  }
}

}  // namespace samepulse::session
