#include "service/wearable.hpp"

namespace samepulse::service {

Wearable::Wearable(const Hello& hello, session::Authenticator& authenticator)
    : sensor_(hello.sensor), gate_(hello.one_way), authenticator_(authenticator) {
  authenticator.connect(sensor_);
}

void Wearable::declare(Sensor sensor) {
  sensor_ = sensor;
  monitor.reset();
  authenticator_.connect(sensor);
}

std::optional<std::string> Wearable::take(std::span<const Frame> frames, double now_s) {
  // So that it knows how late the frames are.
  authenticator_.advance(now_s);
  // The gate drops frames for their times.
  for (const Frame& frame : frames) authenticator_.heed_contact(frame);
  using enum DeviceClock::Pace;
  const auto unheld = authenticator_.state() == session::State::locked ? at_once : gently;
  const auto pace = in_match() || is_lent() ? not_at_all : unheld;
  return gate_.pass(frames, now_s, pace, [this](Frame frame, double age_s) {
    authenticator_.push(frame);
    frame.delay_s = age_s;
    if (borrower_ && age_s <= DeviceClock::kTimelyS) borrower_(frame);
    if (monitor) monitor->push(frame);
  });
}

bool Wearable::begin_match(match::Matcher& matcher, Sensor token_sensor,
                           const session::Token& token, double start_s) {
  attempt_ =
      std::make_unique<match::Attempt>(matcher, token_sensor, sensor_, DeviceClock::kTimelyS);
  if (!authenticator_.begin_match(*attempt_, start_s, token)) attempt_.reset();
  return in_match();
}

bool Wearable::must_be_prompt(double now_s) const {
  // The first gap between batches means doubt too, which the batch itself will end.
  const double wait_s = authenticator_.standing().matched_state() == session::State::doubt
                            ? DeviceClock::kLatestS
                            : 0;
  return now_s >= authenticator_.asks_since().value_or(HUGE_VAL) + wait_s || in_match() ||
         authenticator_.needs_light() || is_lent() || monitor;
}

void Wearable::end_match() {
  authenticator_.abandon_match();
  attempt_.reset();
}

}  // namespace samepulse::service
