// A sensor's frames to one pulse, and what the recogniser finds in it.
#include "core/session/guard.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/signal/wipe.hpp"

namespace samepulse::session {
namespace {

/// How long to wait for an unmistakable pulse, which a restless wrist may never give. It is worth
/// longer when it would also tell the polarity.
constexpr double kWaitForPulseS = 20;
constexpr double kWaitForPolarityS = 60;
/// After the loss of a channel, for a pulse on another. One more check comes before the lock.
constexpr double kWaitForSurvivorS = 6;

}  // namespace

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

void Guard::begin(double from_s, Opening opening) {
  forget();
  opening_ = opening;
  from_s_ = frame_s_ = stirred_s_ = from_s;
  remembers_wearer_ = true;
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
    stream_.vote_on(frame, [this](const signal::PulseSample& sample) { hear_guess(sample); });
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

/// Until the wearer has been heard, only a take-off shows a change of wearer. So the recogniser
/// doesn't wait for the vote, and starts over only if that goes another way.
void Guard::hear_guess(const signal::PulseSample& sample) {
  holds_guess_ = true;
  weigh_unchosen_light(sample.value);
  if (!recogniser_->refuses_noise() || is_absent()) return;
  heard_s_ = sample.time_s;
  heed(recogniser_->push(sample.value));
  guess_has_pulse_ = guess_has_pulse_ || passes_pulse();
  // An unclear pulse doesn't show its polarity, and upside down far more strangers pass.
  if (guess_has_pulse_ && sensor_.polarity != Polarity::automatic) stream_.hurry();
}

void Guard::pass_over_dead_guess() {
  const SignalWatch& guessed = watches_[stream_.guess().channel];
  if (guessed.has_signal() || guessed.has_started()) return;
  const auto live = std::ranges::find_if(watches_, &SignalWatch::has_started);
  if (live == watches_.end()) return;
  stream_.guess_channel(static_cast<std::size_t>(live - watches_.begin()));
  light_.change_channel();
  recogniser_->forget();
}

void Guard::stop_waiting_if_due() {
  const double wait_s =
      sensor_.polarity == Polarity::automatic ? kWaitForPolarityS : kWaitForPulseS;
  if (!recogniser_->refuses_noise() || now_s_ - from_s_ <= wait_s) return;
  if (sensor_.channels > 1 && !guess_has_pulse_) return stream_.hurry();
  stream_.choose(stream_.guess());
}

[[gnu::noinline]] void Guard::look_for_better_channel() {
  if (is_absent()) {
    const double lost_for_s = frame_s_ - absence_->from_s;
    if (leave_failed_channel(lost_for_s, lost_for_s >= kWaitForSurvivorS))
      absence_->has_survivor = true;
    return;
  }
  // Only while both have the pulse is the change no break in it.
  const bool lacks_pulse = recogniser_->lacks_pulse();
  change_channel(stream_.find_clearer(lacks_pulse),
                 lacks_pulse ? guard::Break::dropout : guard::Break::pause);
}

/// Only a pulse since the failure shows that the sensor stayed on. A restless wrist may give none,
/// and one off the skin may be loud, so without a pulse the change counts as a take-off. That is
/// done once, or channels could take turns to put off the lock.
bool Guard::leave_failed_channel(double failed_for_s, bool must) {
  if (change_channel(stream_.find_survivor(failed_for_s), guard::Break::dropout)) return true;
  if (!must || has_left_blindly_ || body_.motion.lies_still()) return false;
  has_left_blindly_ = change_channel(stream_.find_restless(failed_for_s), guard::Break::take_off);
  return has_left_blindly_;
}

bool Guard::change_channel(const std::optional<signal::PulseStream::Rival>& rival,
                           guard::Break cause) {
  if (!rival) return false;
  stream_.choose(rival->choice);
  watches_[rival->choice.channel].pulse_found();
  if (recogniser_->pulse_size() > 0)
    gain_ = recogniser_->pulse_size() / static_cast<float>(rival->size);
  light_.change_channel();
  interrupt(cause);
  return true;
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
  if (sample.time_s > heard_s_) heed(recogniser_->push(value));
}

[[gnu::noinline]] void Guard::leave_guess() {
  light_.change_channel();
  if (stream_.choice() == stream_.guess()) return;
  recogniser_->forget();
  heard_s_ = -HUGE_VAL;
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
