#include "core/session/wearer.hpp"

#include <algorithm>

#include "core/guard/methods.hpp"

namespace samepulse::session {

Wearer::Wearer(Sensor sensor, const nn::Model& guard_model, Session::Listener listener,
               Deadlines deadlines)
    : listener_(std::move(listener)),
      guards_{Guard(
                  sensor, guard::make_recogniser(guard_model),
                  [this](const Event& event) { hear(0, event); }, deadlines),
              Guard(
                  sensor, guard::make_recogniser(guard_model),
                  [this](const Event& event) { hear(1, event); }, deadlines)} {}

void Wearer::log_in(double now_s) {
  advance(now_s);
  current().open(now_s_);
}

void Wearer::begin_match(match::Attempt& attempt, double start_s) {
  abandon_match();
  attempt.begin(start_s);
  candidate().open(start_s);
  attempt_ = &attempt;
  start_s_ = start_s;
  spoiled_.reset();
  result_.reset();
}

void Wearer::push_token(const Frame& frame) {
  if (attempt_ == nullptr) return;
  attempt_->push(match::Side::token, frame);
  settle();
}

void Wearer::end_token() {
  if (attempt_ == nullptr) return;
  attempt_->end(match::Side::token);
  settle();
}

void Wearer::abandon_match() {
  if (attempt_ == nullptr) return;
  // Starting afresh wipes its signals.
  std::exchange(attempt_, nullptr)->begin(start_s_);
  candidate().lock(now_s_, Reason::not_matched);
}

void Wearer::push(const Frame& frame) {
  if (!std::isfinite(frame.time_s + frame.delay_s)) return;
  now_s_ = std::max(now_s_, frame.time_s + frame.delay_s);
  current().push(frame);
  if (attempt_ == nullptr) return;
  if (frame.time_s >= start_s_) candidate().push(frame);
  attempt_->push(match::Side::wearable, frame);
  settle();
}

void Wearer::advance(double now_s) {
  // With nothing open, a clock that has stepped back can be followed.
  const bool idle = state_ == State::locked && attempt_ == nullptr;
  now_s_ = idle ? now_s : std::max(now_s_, now_s);
  for (Guard& guard : guards_) guard.advance(now_s_);
  if (attempt_ == nullptr) return;
  attempt_->advance(now_s_);
  settle();
}

void Wearer::lock(double now_s, Reason reason) {
  now_s_ = std::max(now_s_, now_s);
  for (Guard& guard : guards_) guard.lock(now_s_, reason);
  if (attempt_ != nullptr) settle();
}

void Wearer::hear(std::size_t guard, const Event& event) {
  if (guard == current_) return tell(event);
  if (event.state != State::locked && event.state != State::doubt) return;
  spoiled_ =
      event.reason == Reason::no_signal ? match::Reason::no_wearable_pulse : match::Reason::holes;
}

void Wearer::tell(const Event& event) {
  if (std::exchange(state_, event.state) != event.state) listener_(event);
}

void Wearer::settle() {
  std::optional<match::Result> result = attempt_->result();
  if (result && now_s_ < start_s_ + result->after_s) result.reset();
  if (!result && !spoiled_) return;
  candidate().advance(now_s_);
  const bool accepted = result && result->decision() == match::Decision::accept;
  if (!result || (accepted && (spoiled_ || candidate().lacks_signal()))) {
    result = {spoiled_.value_or(match::Reason::holes), 0, std::max(0.0, now_s_ - start_s_)};
  }
  result_ = result;
  if (result->decision() == match::Decision::accept) return promote_candidate();
  abandon_match();
  // Too brief a signal for a reject may still speak against the wearer.
  const bool unlike = result->reason == match::Reason::briefly_unlike;
  if (unlike || result->decision() == match::Decision::reject)
    current().lock(now_s_, Reason::not_matched);
}

void Wearer::promote_candidate() {
  attempt_ = nullptr;
  current().advance(now_s_);
  current_ = 1 - current_;
  candidate().lock(now_s_, Reason::matched);
  if (state_ == State::locked) tell({now_s_, State::enrolling, Reason::matched});
  if (state_ != State::enrolling) current().matched(now_s_);
  tell({now_s_, current().state(), Reason::matched});
}

}  // namespace samepulse::session
