// Logins, frames, the time and locks, and the events that come of them.
#include "core/session/authenticator.hpp"

#include <algorithm>
#include <utility>

namespace samepulse::session {
namespace {

/// A time that is told may lag the latest by this much. More is a step of the clock.
constexpr double kMostDisorderS = 2;
/// One frame at the lowest rate. A state that ends sooner, within one call, never held.
constexpr double kInstantS = 0.05;
/// Frames are passed over until so long after the loss of a link, so that it always leaves a hole
/// that no declared pause excuses: what comes back may be another device.
constexpr double kLeastLinkHoleS = 1.2;
/// By the frames' own times, where nobody tells the time. The token's may follow in one batch.
constexpr double kLongestMatchS = match::kAttemptS + kLongestBatchS;

bool is_failing_sensor(Reason reason) {
  using enum Reason;
  constexpr std::array kSigns{no_signal, contact_lost, off_skin,  looped,      hole_while_enrolling,
                              link_lost, link_weak,    unplugged, disconnected};
  return std::ranges::count(kSigns, reason) > 0;
}

}  // namespace

Authenticator::Authenticator(Setup setup)
    : setup_(std::move(setup)),
      enrolments_{{{make_session(0)}, {make_session(1)}}},
      limits_(setup_.limits) {
  if (setup_.chain != nullptr) setup_.chain->members_.push_back(this);
}

Authenticator::Authenticator(Setup setup, Sensor sensor) : Authenticator(std::move(setup)) {
  connect(sensor);
}

Authenticator::~Authenticator() {
  part_from_companions();
  if (setup_.chain == nullptr) return;
  std::erase(setup_.chain->members_, this);
  standing_.state = State::locked;
  let_down_the_vouched();
}

Session Authenticator::make_session(std::size_t index) {
  return {setup_.deadlines, [this, index](const Event& event) {
            if (index == current_) hear(event);
          }};
}

void Authenticator::connect(Sensor sensor) {
  disconnect(now_s_, Reason::disconnected);
  sensor_ = sensor;
  body_ = {};
  const auto equip = [&](Enrolment& enrolment) {
    enrolment.guard =
        std::make_unique<Guard>(sensor, setup_.make_recogniser(), enrolment.session, body_);
  };
  if (setup_.matches) {
    equip(candidate());
    heard_ = std::make_unique<HeardPulse>(candidate().guard->check().input_rate_hz(),
                                          match::kAttemptS + kStalestAcceptS);
  }
  equip(current());
  wear_ = std::make_unique<WearWatch>(sensor, current().guard->check());
  if (current().session.awaits_signal()) current().guard->begin(now_s_);
}

void Authenticator::disconnect(double now_s, Reason reason) {
  lose_sensor(now_s, reason);
  part_from_companions();
  wear_.reset();
  for (Enrolment& enrolment : enrolments_) enrolment.guard.reset();
  heard_.reset();
  wear_holds_signal_ = false;
  asked_s_ = -HUGE_VAL;
}

void Authenticator::part_from_companions() {
  for (Companion* companion : std::exchange(companions_, {})) companion->part(*this);
}

void Authenticator::log_in(double now_s) {
  advance(now_s);
  // Its accept would put beats from before the login in place.
  drop_match();
  limits_.clear();
  open_by_password(now_s_, Session::Signal::due);
  finish_call();
}

void Authenticator::unlock_desktop(double now_s, double within_s) {
  advance(now_s);
  if (standing_.matched_state() == State::locked) {
    open_by_password(now_s_, Session::Signal::awaited);
    respite_until_s_ = now_s_ + std::min(within_s, setup_.deadlines.worn_within);
  }
  link_.measure_level(now_s_);
  current().session.impose({.trusted_by_s = now_s_ + within_s});
  finish_call();
}

void Authenticator::lock_desktop(double now_s, Reason reason) {
  reach(now_s);
  current().session.waive_trust();
  if (opened_by_ == Opening::password) end_session(reason);
  finish_call();
}

void Authenticator::end_session(Reason reason) {
  current().session.lock(now_s_, reason);
  if (lock_put_off_ && now_s_ < respite_until_s_) hear({now_s_, State::locked, reason});
}

void Authenticator::open_by_password(double from_s, Session::Signal signal) {
  opened_by_ = Opening::password;
  token_.reset();
  link_ = {};
  link_.measure_level(now_s_);
  respite_until_s_ = -HUGE_VAL;
  if (current().guard) current().guard->begin(from_s);
  current().session.open(now_s_, signal);
  current().session.impose({.worn_by_s = now_s_ + setup_.deadlines.worn_within});
  hear({now_s_, State::enrolling, Reason::opened});
}

void Authenticator::push(const Frame& frame) {
  const double known_s = frame.time_s + frame.delay_s;
  if (!current().guard) return;
  if (!std::isfinite(known_s) || frame.time_s <= last_frame_s_) return heed_contact(frame);
  hold_to_link(known_s);
  link_.regain();
  const double gap_s = frame.time_s - std::exchange(last_frame_s_, frame.time_s);
  clock_s_ = std::max(clock_s_, frame.time_s);
  now_s_ = std::max(now_s_, known_s);
  if (sensor_.others.any()) body_.push(frame);
  if (frame.contact.on_skin == 0) return heed_contact(frame);
  if (setup_.logs_in_again) log_in_again_if_it_moves(frame);

  current().guard->push(frame);
  if (watches_wear()) {
    wear_holds_signal_ = true;
    if (wear_->push(frame) && !current().guard->sees_machine()) current().session.worn(known_s);
  }
  // What is too late to be matched must not be enrolled by the match, and so is a hole in it.
  if (match_ && !match_->attempt->is_late(frame)) {
    candidate().guard->push(frame);
    restart_candidate_if_broken();
    const bool follows_hole = gap_s > kMaxBridgedGapS && !match_->attempt->result();
    if ((!match_->heard_from_s || follows_hole) && frame.time_s >= match_->start_s)
      match_->heard_from_s = frame.time_s;
    match_->attempt->push(match::Side::wearable, frame);
    if (now_s_ - match_->start_s > kLongestMatchS) match_->attempt->advance(now_s_);
    settle();
  }
  finish_call();
  for (Companion* companion : companions_) companion->hear(*this, frame);
}

void Authenticator::heed_contact(const Frame& frame) {
  if (frame.contact.on_skin == 0) lose_sensor(now_s_, Reason::contact_lost);
}

/// A flat line would only lock again.
void Authenticator::log_in_again_if_it_moves(const Frame& frame) {
  bool moves = false;
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    if (std::isnan(frame.pulse[i])) continue;
    moves = std::exchange(last_pulse_[i], frame.pulse[i]) != frame.pulse[i] || moves;
  }
  if (moves && state() == State::locked) open_by_password(frame.time_s, Session::Signal::due);
}

/// For the wait after a login, and to know whether a try is worth counting.
bool Authenticator::watches_wear() const {
  return enrolments_[current_].session.is_enrolling() ||
         (setup_.store_limits && (match_ || standing_.matched_state() != State::trusted));
}

void Authenticator::reach(double now_s) {
  clock_s_ = std::max(clock_s_, now_s);
  now_s_ = std::max(now_s_, now_s);
}

[[gnu::noinline]] void Authenticator::start_clock_over() {
  lock(now_s_, Reason::hole);
  now_s_ = clock_s_ = last_frame_s_ = asked_s_ = -HUGE_VAL;
  body_ = {};
  for (std::size_t i = 0; i < enrolments_.size(); ++i) enrolments_[i].session = make_session(i);
  limits_ = AttemptLimits(limits_.failures());
}

void Authenticator::advance(double now_s) {
  // Or nothing would be judged, and no deadline pass, until the clock had caught up.
  if (now_s < clock_s_ - kMostDisorderS) start_clock_over();
  hold_to_link(now_s);
  told_s_ = now_s;
  reach(now_s);
  if (limits_.failures() > 0 && !limits_.failed_s()) limits_.restart_wait(now_s_);
  current().session.advance(now_s_);
  if (match_) {
    restart_candidate_if_broken();
    match_->attempt->advance(now_s_);
    settle();
  }
  finish_call();
}

void Authenticator::lock(double now_s, Reason reason) {
  // The match is given no more time, since that could let a waiting accept through.
  reach(now_s);
  end_session(reason);
  if (match_) turn_away(match::Reason::holes);
  finish_call();
}

void Authenticator::lose_sensor(double now_s, Reason reason) {
  if (!current().session.awaits_signal()) return lock(now_s, reason);
  reach(now_s);
  current().session.advance(now_s_);
  if (match_) turn_away(match::Reason::holes);
  finish_call();
}

void Authenticator::report_link(double now_s, const LinkReport& report) {
  advance(now_s);
  Session& session = current().session;
  const bool is_open = session.state() != State::locked;
  if (!report.lost) {
    if (is_open) link_.hear_strength(now_s_, report.strength_dbm);
    return;
  }
  if (is_open && !session.awaits_signal()) {
    link_.lose(now_s_, last_frame_s_);
    session.signal_missing();
    session.suspect(now_s_, Reason::link_lost);
  }
  last_frame_s_ = std::max(last_frame_s_, now_s_ + kLeastLinkHoleS);
  if (match_) turn_away(match::Reason::holes);
  hold_to_link(now_s_);
  finish_call();
}

void Authenticator::hold_to_link(double now_s) {
  if (now_s < link_.locks_s()) return;
  const LinkWatch link = std::exchange(link_, {});
  lock(link.locks_s(), link.reason());
}

std::optional<double> Authenticator::suspicion() const {
  const Enrolment& enrolment = enrolments_[current_];
  if (enrolment.session.state() == State::locked || enrolment.session.is_enrolling())
    return std::nullopt;
  return enrolment.guard->suspicion();
}

Witnesses Authenticator::witnesses() const {
  const Enrolment& enrolment = enrolments_[current_];
  if (!enrolment.guard || enrolment.session.state() == State::locked) return {};
  return {.light = enrolment.guard->light_says(),
          .motion = body_.motion.says(),
          .contact = body_.contact.says(),
          .shape = enrolment.guard->reading(),
          .suspicion = suspicion().value_or(NAN),
          .second_score = second_score_,
          .second_s = second_s_};
}

void Authenticator::hear(const Event& event) {
  if (event.state == State::locked && event.time_s < respite_until_s_ &&
      is_failing_sensor(event.reason)) {
    lock_put_off_ = lock_put_off_.value_or(event.reason);
    return;
  }
  lock_put_off_.reset();
  if (event.state != State::enrolling || opened_by_ != Opening::password)
    respite_until_s_ = -HUGE_VAL;
  tell_if_older_than(event.time_s);
  untold_ = {event.time_s, event.state, event.reason, opened_by_};
}

/// A lock is told however short it is.
void Authenticator::tell_if_older_than(double time_s) {
  if (untold_ && (untold_->state == State::locked || untold_->time_s < time_s - kInstantS)) tell();
}

void Authenticator::tell() {
  const Event event = *std::exchange(untold_, std::nullopt);
  if (event.state == state() &&
      (state() == State::locked || event.opened_by == standing_.opened_by))
    return;
  if (event.matched_state() != standing_.matched_state()) asked_s_ = -HUGE_VAL;
  if (event.state == State::locked) token_.reset();
  if (state() == State::locked) link_.measure_level(event.time_s);
  standing_ = event;
  if (event.state == State::locked) {
    second_score_ = second_s_ = NAN;
    link_ = {};
    for (Companion* companion : companions_) companion->hear_lock(*this);
  }
  if (setup_.on_event) setup_.on_event(event);
  let_down_the_vouched();
}

void Authenticator::finish_call() {
  if (lock_put_off_ && now_s_ >= respite_until_s_)
    hear({respite_until_s_, State::locked, *lock_put_off_});
  if (untold_) tell();
  for (const Enrolment& enrolment : enrolments_) {
    if (enrolment.guard) enrolment.guard->forget_if_locked();
  }
  if (wear_holds_signal_ && !watches_wear()) {
    wear_holds_signal_ = false;
    wear_->reset();
  }
}

}  // namespace samepulse::session
