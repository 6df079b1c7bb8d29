#include "core/session/session.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::session {

std::string_view name(State state) {
  switch (state) {
    case State::enrolling:
      return "enrolling";
    case State::trusted:
      return "trusted";
    case State::doubt:
      return "doubt";
    case State::locked:
      break;
  }
  return "locked";
}

std::string_view describe(Reason reason) {
  switch (reason) {
    case Reason::opened:
      return "session opened";
    case Reason::enrolled:
      return "wearer enrolled";
    case Reason::recognised:
      return "wearer recognised";
    case Reason::suspected:
      return "the pulse looks unlike the wearer's";
    case Reason::unrecognised:
      return "wearer not recognised lately";
    case Reason::hole:
      return "a hole in the signal";
    case Reason::stranger:
      return "another wearer";
    case Reason::no_signal:
      return "no signal: a flat line, or the stream stopped";
    case Reason::contact_lost:
      return "skin contact lost";
    case Reason::no_pulse_to_enrol:
      return "too little clean pulse to enrol";
    case Reason::hole_while_enrolling:
      return "a hole in the signal while enrolling";
    case Reason::unrecognised_too_long:
      return "wearer not recognised for too long";
    case Reason::unrecognised_after_hole:
      return "wearer not recognised after a hole";
    case Reason::matched:
      return "the same pulse as the token's";
    case Reason::not_matched:
      return "not the same pulse as the token's";
    case Reason::disconnected:
      return "not connected";
    case Reason::revoked:
      return "its credential, or its token's, was revoked";
    case Reason::voucher_locked:
      return "the wearable that vouched for it locked";
    case Reason::vouching_ended:
      return "the vouching for it ended";
    case Reason::too_old:
      break;
  }
  return "session too old";
}

Session::Session(Deadlines deadlines, Listener listener)
    : deadlines_(deadlines), listener_(std::move(listener)) {}

void Session::open(double now_s) {
  now_s_ = opened_s_ = signal_s_ = recognised_s_ = now_s;
  signal_lost_ = false;
  enrolling_ = true;
  hole_s_.reset();
  change({now_s, State::enrolling, Reason::opened});
}

std::optional<Event> Session::next_deadline() const {
  if (state_ == State::locked) return std::nullopt;
  Event next{opened_s_ + deadlines_.longest_session, State::locked, Reason::too_old};
  const auto consider = [&next](const Event& event) {
    if (event.time_s < next.time_s) next = event;
  };
  consider({signal_s_ + deadlines_.lock_without_signal, State::locked, Reason::no_signal});
  if (enrolling_) {
    consider({opened_s_ + deadlines_.enrol_within, State::locked, Reason::no_pulse_to_enrol});
  }
  if (state_ == State::enrolling) return next;
  consider(
      {recognised_s_ + deadlines_.lock_unrecognised, State::locked, Reason::unrecognised_too_long});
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
  nothing_due_before_s_ = -HUGE_VAL;
}

void Session::enrolled(double now_s) {
  advance(now_s);
  if (!is_enrolling() || lacks_signal()) return;
  enrolling_ = false;
  trust(now_s, Reason::enrolled);
}

void Session::recognised(double now_s, double age_s) {
  advance(now_s);
  if (lacks_signal()) return;
  if (state_ == State::trusted || state_ == State::doubt) trust(now_s - age_s, Reason::recognised);
}

void Session::matched(double now_s) {
  advance(now_s);
  if (state_ == State::enrolling && !lacks_signal()) trust(now_s, Reason::matched);
}

void Session::suspect(double now_s) {
  advance(now_s);
  if (state_ == State::trusted) change({now_s_, State::doubt, Reason::suspected});
}

void Session::lock(double now_s, Reason reason) {
  advance(now_s);
  change({now_s_, State::locked, reason});
}

void Session::trust(double as_of_s, Reason reason) {
  recognised_s_ = as_of_s;
  hole_s_.reset();
  change({now_s_, State::trusted, reason});
}

void Session::change(const Event& event) {
  nothing_due_before_s_ = -HUGE_VAL;
  now_s_ = std::max(now_s_, event.time_s);
  if (std::exchange(state_, event.state) != event.state) {
    listener_({now_s_, event.state, event.reason});
  }
}

}  // namespace samepulse::session
