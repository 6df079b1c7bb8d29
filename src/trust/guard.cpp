#include "trust/guard.hpp"

#include <cmath>
#include <utility>

namespace samepulse::trust {
namespace {

/// Longer than the flat trough of a slow, clipped pulse.
constexpr double kFlatIsHoleS = 1.5;
/// Movement under this share of the enrolled pulse's RMS is a sensor's own noise.
constexpr double kFlatShare = 0.1;
/// The difference of two running means keeps a pulse, and drops drift and hiss.
constexpr double kQuickMeanS = 0.05;
constexpr double kSlowMeanS = 0.5;
/// How long to wait for an unmistakable pulse, which a restless wrist may never give. It is worth
/// longer when it would also tell the polarity.
constexpr double kWaitForPulseS = 20;
constexpr double kWaitForPolarityS = 60;

}  // namespace

Guard::Guard(Sensor sensor, std::unique_ptr<guard::Recogniser> recogniser,
             Session::Listener listener, Deadlines deadlines)
    : sensor_(sensor),
      recogniser_(std::move(recogniser)),
      session_(deadlines, std::move(listener)),
      stream_(sensor, recogniser_->rate_hz(),
              [this](const signal::PulseSample& sample) { judge(sample); }) {}

void Guard::open(double now_s) {
  recogniser_->forget();
  stream_.reset();
  last_frame_s_.reset();
  last_sample_s_.reset();
  opened_s_ = moved_s_ = now_s;
  resting_.fill(HUGE_VAL);
  means_.reset();
  remembers_wearer_ = true;
  session_.open(now_s);
}

void Guard::push(const Frame& frame) {
  if (state() == State::locked || !std::isfinite(frame.time_s + frame.delay_s)) return;
  if (last_frame_s_ && frame.time_s <= *last_frame_s_) return;
  last_frame_s_ = frame.time_s;
  now_s_ = frame.time_s + frame.delay_s;

  const bool was_flat = frame.time_s - moved_s_ > kFlatIsHoleS;
  const double least = kFlatShare * recogniser_->pulse_size();
  const bool moved = moves(frame, least);
  if (moved) moved_s_ = frame.time_s;
  if (sways(frame, least) && moved) {
    session_.signal_seen(now_s_);
  } else {
    session_.advance(now_s_);
  }
  if (was_flat) stream_.cut();
  if (!stream_.choice() && !was_flat) stop_waiting_if_due();
  stream_.push(frame);
  forget_if_locked();
}

bool Guard::moves(const Frame& frame, double least) {
  bool moved = false;
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    if (stream_.choice() && stream_.choice()->channel != i) continue;
    if (signal::is_sample(frame.values[i]) && std::abs(frame.values[i] - resting_[i]) > least) {
      resting_[i] = frame.values[i];
      moved = true;
    }
  }
  return moved;
}

/// A sensor off the skin still drifts and hisses. Before enrolment there is no size to judge by.
bool Guard::sways(const Frame& frame, double least) {
  if (least == 0) return true;
  const double value = frame.values[stream_.choice()->channel];
  if (!signal::is_sample(value)) return false;
  if (!means_) {
    means_ = {frame.time_s, value, value};
    return true;
  }
  const double step_s = frame.time_s - std::exchange(means_->time_s, frame.time_s);
  means_->quick += (value - means_->quick) * step_s / (step_s + kQuickMeanS);
  means_->slow += (value - means_->slow) * step_s / (step_s + kSlowMeanS);
  return std::abs(means_->quick - means_->slow) > least;
}

void Guard::stop_waiting_if_due() {
  const double wait_s =
      sensor_.polarity == Polarity::automatic ? kWaitForPolarityS : kWaitForPulseS;
  if (recogniser_->refuses_noise() && sensor_.channels == 1 && now_s_ - opened_s_ > wait_s)
    stream_.choose({0, sensor_.polarity == Polarity::down});
}

void Guard::judge(const signal::PulseSample& sample) {
  const auto before_s = std::exchange(last_sample_s_, sample.time_s);
  if (sample.starts_stretch && before_s) {
    session_.hole(*before_s, now_s_);
    recogniser_->interrupt();
  }
  if (state() == State::locked) return;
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

void Guard::advance(double now_s) {
  session_.advance(now_s);
  forget_if_locked();
}

void Guard::contact_lost(double now_s) {
  session_.lock(now_s, Reason::contact_lost);
  forget_if_locked();
}

/// No template outlives its session.
void Guard::forget_if_locked() {
  if (state() != State::locked || !std::exchange(remembers_wearer_, false)) return;
  recogniser_->forget();
  stream_.reset();
}

}  // namespace samepulse::trust
