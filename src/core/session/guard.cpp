#include "core/session/guard.hpp"

#include <cmath>
#include <utility>

#include "core/signal/wipe.hpp"

namespace samepulse::session {
namespace {

/// Signal that is faint for this long, and holds no pulse, is a sensor off the skin.
constexpr double kFaintIsLostS = 9;
/// How long to wait for an unmistakable pulse, which a restless wrist may never give. It is worth
/// longer when it would also tell the polarity.
constexpr double kWaitForPulseS = 20;
constexpr double kWaitForPolarityS = 60;

}  // namespace

Guard::Guard(Sensor sensor, std::unique_ptr<guard::Recogniser> recogniser, Session& session)
    : sensor_(sensor),
      recogniser_(std::move(recogniser)),
      session_(session),
      stream_(sensor, recogniser_->check(),
              [this](const signal::PulseSample& sample) { judge(sample); }) {}

void Guard::begin(double from_s) {
  forget();
  last_sample_s_.reset();
  from_s_ = from_s;
  remembers_wearer_ = true;
}

[[gnu::flatten]] void Guard::push(const Frame& frame) {
  now_s_ = frame.time_s + frame.delay_s;
  session_.advance(now_s_);
  if (session_.state() == State::locked || frame.time_s < from_s_) return;

  if (frame.clock_stepped || (session_.lacks_signal() && !session_.awaits_signal())) {
    stream_.cut();
    for (SignalWatch& channel : watches_) channel.cut();
  }
  if (stream_.choice()) {
    follow_chosen(frame, stream_.choice()->channel);
  } else {
    follow_all(frame);
  }
  lock_if_off_the_skin();
}

void Guard::follow_chosen(const Frame& frame, std::size_t index) {
  SignalWatch& channel = watches_[index];
  const bool had_signal = channel.has_signal();
  const bool has_signal = watch(channel, frame.time_s, frame.pulse[index]);
  if (had_signal && !channel.has_signal()) session_.signal_lost(channel.lost_s(), now_s_);
  report(has_signal, channel.broken());
  if (has_signal) stream_.push(frame);
}

/// Until a channel is chosen, any may give signal.
[[gnu::noinline]] void Guard::follow_all(const Frame& frame) {
  bool has_signal = false;
  bool broken = false;
  bool unbroken_signal = false;
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    SignalWatch& channel = watches_[i];
    has_signal = watch(channel, frame.time_s, frame.pulse[i]) || has_signal;
    broken = broken || channel.broken();
    unbroken_signal = unbroken_signal || (channel.has_signal() && !channel.broken());
  }
  report(has_signal, broken && !unbroken_signal);
  if (has_signal) stop_waiting_if_due();
  const bool voting = !stream_.choice();
  stream_.push(frame);
  if (voting && stream_.choice()) watches_[stream_.choice()->channel].pulse_found();
}

/// Returns whether the value is signal.
bool Guard::watch(SignalWatch& channel, double time_s, double value) {
  if (!signal::is_sample(value)) return false;
  channel.push(time_s, value, recogniser_->pulse_size());
  return channel.has_signal();
}

void Guard::report(bool has_signal, bool broken) {
  if (has_signal) session_.signal_seen(now_s_);
  if (broken && session_.is_enrolling()) session_.hole(now_s_, now_s_);
}

void Guard::lock_if_off_the_skin() {
  if (stream_.choice() && watches_[stream_.choice()->channel].faint_for_s() > kFaintIsLostS &&
      recogniser_->lacks_pulse())
    session_.lock(now_s_, Reason::no_signal);
}

void Guard::stop_waiting_if_due() {
  const double wait_s =
      sensor_.polarity == Polarity::automatic ? kWaitForPolarityS : kWaitForPulseS;
  if (recogniser_->refuses_noise() && sensor_.channels == 1 && now_s_ - from_s_ > wait_s)
    stream_.choose({0, sensor_.polarity == Polarity::down});
}

void Guard::judge(const signal::PulseSample& sample) {
  const auto before_s = std::exchange(last_sample_s_, sample.time_s);
  if (sample.starts_stretch && before_s) {
    session_.hole(*before_s, now_s_);
    recogniser_->interrupt(guard::Break::take_off);
  }
  if (session_.state() == State::locked) return;
  switch (recogniser_->push(sample.value)) {
    case guard::Finding::nothing:
      break;
    case guard::Finding::enrolled:
      session_.enrolled(now_s_);
      break;
    case guard::Finding::wearer:
      session_.recognised(now_s_, recogniser_->finding_age_s());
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
  recogniser_->forget();
  stream_.reset();
  watches_.fill({});
  remembers_wearer_ = false;
  signal::keep_writes(this);
}

}  // namespace samepulse::session
