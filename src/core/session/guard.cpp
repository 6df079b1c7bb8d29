// A sensor's frames to one pulse, and what the recogniser finds in it.
#include "core/session/guard.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/signal/wipe.hpp"

namespace samepulse::session {

Guard::Guard(Sensor sensor, std::unique_ptr<guard::Recogniser> recogniser, Session& session,
             const BodyWatch& body)
    : sensor_(sensor),
      recogniser_(std::move(recogniser)),
      session_(session),
      body_(body),
      stream_(sensor, recogniser_->check(),
              [this](const signal::PulseSample& sample) { judge(sample); }),
      watches_(sensor.channels),
      light_(recogniser_->check()),
      loop_(recogniser_->check().input_rate_hz()) {}

void Guard::begin(double from_s) {
  forget();
  opening_ = Opening::password;
  from_s_ = frame_s_ = stirred_s_ = from_s;
  remembers_wearer_ = true;
}

void Guard::begin_for_match(double from_s, HeardPulse& heard) {
  begin(from_s);
  opening_ = Opening::match;
  heard_ = &heard;
}

void Guard::enrol_again_from(double from_s) {
  recogniser_->forget();
  session_.lose_template();
  has_good_window_ = false;
  const auto hear_again = [this](double value) {
    heed(recogniser_->push(value));
    // A guess may yet be forgotten.
    if (stream_.choice()) note_good_window();
  };
  // Any break but a pause has ended the match's enrolment.
  heard_->replay(from_s, hear_again, [this](double pause_s) {
    if (pause_s > kLongestDropoutS && awaits_first_window())
      session_.broke(guard::Break::take_off, now_s_);
    recogniser_->interrupt(guard::Break::pause);
  });
}

void Guard::keep_latest() {
  stream_.hurry();
  std::exchange(heard_, nullptr)->wipe();
}

[[gnu::flatten]] void Guard::push(const Frame& frame) {
  now_s_ = frame.time_s + frame.delay_s;
  if (frame.time_s < from_s_) return session_.advance(now_s_);
  session_.heard(now_s_);
  if (session_.state() == State::locked) return;

  if (is_absent() || recogniser_->lacks_pulse()) session_.lacked_pulse(frame.time_s - frame_s_);
  if (sensor_.others.any()) follow_contact();
  const Signal signal = watch_channels(frame);
  follow_signal(frame, signal);
  if (session_.state() == State::locked) return;

  if (signal.is_there && !stream_.choice()) {
    pass_over_dead_guess();
    stop_waiting_if_due();
  }
  const bool voting = !stream_.choice();
  if (voting) {
    vote_on(frame);
  } else if (stream_.push(frame)) {
    look_for_better_channel();
  }
  if (std::exchange(has_light_to_weigh_, false)) {
    if (suspicion() <= guard::kDoubtSuspicion) session_.calm();
    weigh_light();
  }
  if (voting && stream_.choice()) watches_[stream_.choice()->channel].pulse_found();
}

/// Until a channel is chosen, any may give the signal.
Guard::Signal Guard::watch_channels(const Frame& frame) {
  Signal signal;
  bool all_flat = true;
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    const bool counts = !stream_.choice() || stream_.choice()->channel == i;
    const bool has_sample = signal::is_sample(frame.pulse[i]);
    SignalWatch& channel = watches_[i];
    if (has_sample)
      channel.push(frame.time_s, frame.pulse[i], counts ? recogniser_->pulse_size() / gain_ : 0);
    if (!counts) {
      signal.on_another_channel = signal.on_another_channel || (has_sample && channel.has_signal());
    } else if (channel.has_signal()) {
      all_flat = false;
      signal.is_there = signal.is_there || has_sample;
      if (!signal_s_ && channel.has_started()) signal_s_ = frame.time_s;
    } else if (has_sample) {
      signal.flat_from_s = std::max(signal.flat_from_s.value_or(from_s_), channel.lost_s());
    }
  }
  if (!all_flat) signal.flat_from_s.reset();
  return signal;
}

void Guard::judge(const signal::PulseSample& sample) {
  if (session_.state() == State::locked) return;
  const double value = sample.value * gain_;
  if (std::exchange(holds_guess_, false)) leave_guess();
  // Flat seconds too, or noise at the edge of flat would keep starting it over.
  if (sample.starts_stretch) light_.cut();
  has_light_to_weigh_ = light_.push(value) || has_light_to_weigh_;
  if (is_absent()) return;
  if (loop_.push(sample.time_s, value)) session_.lock(now_s_, Reason::looped);
  // The stream gives the seconds before its choice again.
  if (sample.time_s > heard_s_) hear(sample.time_s, value);
}

void Guard::hear(double time_s, double value) {
  if (heard_ != nullptr) heard_->push(time_s, value);
  heed(recogniser_->push(value));
}

void Guard::heed(guard::Finding finding) {
  switch (finding) {
    case guard::Finding::nothing:
      break;
    case guard::Finding::enrolled:
    case guard::Finding::wearer:
      if (!stream_.choice()) break;
      has_left_blindly_ = false;
      // The first word of it may have come before the choice, or before a break.
      if (session_.is_enrolling()) {
        session_.enrolled(now_s_);
      } else {
        session_.recognised(now_s_, recogniser_->finding_age_s());
      }
      break;
    case guard::Finding::suspect:
      session_.suspect(now_s_);
      break;
    case guard::Finding::stranger:
      session_.lock(now_s_, Reason::stranger);
      break;
  }
}

[[gnu::noinline]] void Guard::forget() {
  // First, since fresh values are built on the stack, and their padding is copied with them.
  signal::wipe_stack();
  start_over();
}

[[gnu::noinline]] void Guard::start_over() {
  if (heard_ != nullptr) std::exchange(heard_, nullptr)->wipe();
  recogniser_->forget();
  stream_.reset();
  std::ranges::fill(watches_, SignalWatch{});
  light_.reset();
  loop_.reset();
  gain_ = 1;
  signal_s_.reset();
  absence_.reset();
  heard_s_ = light_off_s_ = felt_s_ = stirred_s_ = -HUGE_VAL;
  is_off_skin_ = has_good_window_ = holds_guess_ = remembers_wearer_ = false;
  guess_has_pulse_ = has_left_blindly_ = false;
  signal::keep_writes(this);
}

}  // namespace samepulse::session
