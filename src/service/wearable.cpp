#include "service/wearable.hpp"

namespace samepulse::service {

using session::State;

Wearable::Wearable(const Hello& hello, const nn::Model& guard_model,
                   session::Session::Listener listener)
    : sensor_(hello.sensor),
      clock_(hello.one_way),
      wearer_(hello.sensor, guard_model,
              [this, listener = std::move(listener)](const session::Event& event) {
                note(event);
                listener(event);
              }),
      monitor_(hello.sensor) {}

void Wearable::note(const session::Event& event) {
  if (event.state == State::doubt) doubted_s_ = event.time_s;
  // A request is used up by an unlock, and one from before a lock isn't about that lock.
  asked_s_ = -HUGE_VAL;
}

std::optional<Untimely> Wearable::push(std::span<const Frame> frames, double now_s) {
  if (frames.empty()) return std::nullopt;
  using enum DeviceClock::Pace;
  const auto unheld = wearer_.state() == State::locked && !follower_ ? at_once : gently;
  clock_.follow(frames.back().time_s, now_s, in_match() || is_lent() ? not_at_all : unheld);
  if (!clock_.is_known()) return std::nullopt;

  std::optional<Untimely> refused;
  for (Frame frame : frames) {
    if (const auto objection =
            clock_.objection(frame.time_s, last_stamp_s_.value_or(-HUGE_VAL), now_s)) {
      refused = objection;
      continue;
    }
    last_stamp_s_ = frame.time_s;
    frame.time_s = clock_.line().to_host(frame.time_s);
    frame.delay_s = std::max(0.0, now_s - frame.time_s);
    wearer_.push(frame);
    if (borrower_ && wearer_.state() == State::trusted) borrower_(frame);
    if (follower_) follower_(frame);
    if (wearer_.state() != State::trusted || monitor_.is_shown()) monitor_.push(frame);
  }
  return refused;
}

std::optional<double> Wearable::asks_since(double now_s) const {
  if (wearer_.state() == State::doubt) return doubted_s_;
  if (wearer_.state() == State::locked && now_s < asked_s_ + kRequestStandsS) return asked_s_;
  return std::nullopt;
}

void Wearable::begin_match(match::Matcher& matcher, Sensor token, double start_s) {
  attempt_ = std::make_unique<match::Attempt>(matcher, token, sensor_);
  wearer_.begin_match(*attempt_, start_s);
}

void Wearable::end_match() {
  wearer_.abandon_match();
  attempt_.reset();
}

}  // namespace samepulse::service
