// Which channel the recogniser hears: a guess, then the vote's choice, and then any better one.
#include <algorithm>

#include "core/session/guard.hpp"

namespace samepulse::session {
namespace {

/// How long to wait for an unmistakable pulse, which a restless wrist may never give. It is worth
/// longer when it would also tell the polarity.
constexpr double kWaitForPulseS = 20;
constexpr double kWaitForPolarityS = 60;
/// After the loss of a channel, for a pulse on another. One more check comes before the lock.
constexpr double kWaitForSurvivorS = 6;

bool is_silent_so_far(const SignalWatch& channel) {
  return !channel.has_signal() && !channel.has_started();
}

}  // namespace

/// A channel may start with zeros. Its step from them would pass for a machine's, or a take-off's.
void Guard::vote_on(Frame frame) {
  for (std::size_t i = 0; i < sensor_.channels; ++i) {
    if (is_silent_so_far(watches_[i]) && frame.pulse[i] == 0) frame.pulse[i] = NAN;
  }
  stream_.vote_on(frame, [this](const signal::PulseSample& sample) { hear_guess(sample); });
}

/// Until the wearer has been heard, only a take-off shows a change of wearer. So the recogniser
/// doesn't wait for the vote, and starts over only if that goes another way.
void Guard::hear_guess(const signal::PulseSample& sample) {
  holds_guess_ = true;
  weigh_unchosen_light(sample.value);
  if (!recogniser_->refuses_noise() || is_absent()) return;
  heard_s_ = sample.time_s;
  hear(sample.time_s, sample.value);
  guess_has_pulse_ = guess_has_pulse_ || passes_pulse();
  // The sensor may lie under a lamp until it is put on.
  if (!guess_has_pulse_ && recogniser_->sees_machine()) forget_guess();
  // An unclear pulse doesn't show its polarity, and upside down far more strangers pass.
  if (guess_has_pulse_ && sensor_.polarity != Polarity::automatic) stream_.hurry();
}

void Guard::pass_over_dead_guess() {
  if (!is_silent_so_far(watches_[stream_.guess().channel])) return;
  const auto live = std::ranges::find_if(watches_, &SignalWatch::has_started);
  if (live == watches_.end()) return;
  stream_.guess_channel(static_cast<std::size_t>(live - watches_.begin()));
  light_.change_channel();
  forget_guess();
}

void Guard::stop_waiting_if_due() {
  const double wait_s =
      sensor_.polarity == Polarity::automatic ? kWaitForPolarityS : kWaitForPulseS;
  if (!recogniser_->refuses_noise() || now_s_ - from_s_ <= wait_s) return;
  if (sensor_.channels > 1) return stream_.hurry();
  stream_.choose(stream_.guess());
}

void Guard::leave_guess() {
  light_.change_channel();
  if (!guess_has_pulse_ || stream_.choice() != stream_.guess()) forget_guess();
}

void Guard::forget_guess() {
  if (heard_ != nullptr) heard_->wipe();
  recogniser_->forget();
  heard_s_ = -HUGE_VAL;
  guess_has_pulse_ = false;
}

void Guard::look_for_better_channel() {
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

}  // namespace samepulse::session
