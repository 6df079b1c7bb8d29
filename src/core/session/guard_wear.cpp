// The witness of wear. The rules:
//  - A sign of being off the skin is a take-off, from whichever channel it comes.
//  - Only a contact channel can speak against such a sign, only against the light's, and only by
//    showing skin within the same seconds, as it has since the wearer was last known. So one that
//    sticks, stops or starts late changes nothing.
//  - Lost samples are a dropout while they are too few for a hand-over, and then a take-off.
#include <utility>

#include "core/guard/detector.hpp"
#include "core/session/guard.hpp"

namespace samepulse::session {
namespace {

using guard::Break;

/// Holes with less signal than this between them are one.
constexpr double kLeastSignalS = 3;
/// In a pause, frames come at least this often.
constexpr double kPauseFramesS = 1.1;
/// A channel that stands in for the signal is seen to work at least this often.
constexpr double kWorksWithinS = 8;
/// After a login, and until it feels a pulse, a band may still be shifted and fastened.
constexpr double kPuttingOnS = 20;
/// The span of the light's signs.
constexpr double kLightS = 8;
constexpr double kStepS = 6;
/// Signal with no pulse is that of a sensor off the skin, once it has been faint for this long, or
/// known to lie still for this long.
constexpr double kFaintIsLostS = 8;
constexpr double kStillIsOffS = 10;
/// A shaken wrist may pass for hiss in one window, between others that hold a pulse.
constexpr double kOneWindowS = 2.5;
/// A slow wave under hiss may be a weak pulse, or swaying light. It has so long to show a pulse.
constexpr double kWeakPulseS = 20;

}  // namespace

void Guard::follow_contact() {
  const ContactWatch& contact = body_.contact;
  const bool has_left = std::exchange(left_skin_s_, contact.left_s()) != contact.left_s();
  const bool has_felt_pulse = stream_.choice() || guess_has_pulse_;
  const bool is_being_put_on =
      opening_ == Opening::password && !has_felt_pulse && frame_s_ < from_s_ + kPuttingOnS;
  if (has_left && is_being_put_on) {
    stream_.cut();
    forget_guess();
  } else if (has_left && signal_s_) {
    is_off_skin_ = true;
    session_.left_skin(now_s_);
    interrupt(Break::take_off, Reason::off_skin);
  } else if (is_off_skin_ && !contact.is_off()) {
    // Whoever was recognised meanwhile, it may have come back on someone else.
    is_off_skin_ = false;
    interrupt(Break::take_off, Reason::off_skin);
    session_.back_on_skin(now_s_);
  }
  if (std::isfinite(contact.sampled_s()) && frame_s_ - contact.sampled_s() > kLongestDropoutS)
    session_.lose_contact_channel();
  recogniser_->feel_skin(contact.conductance());
  // With a pulse, it is a resting arm that lies still.
  session_.on_skin(passes_pulse() ? contact.on_skin_s() : body_.on_skin_s());
}

/// The last sign of skin that may speak against the light.
double Guard::skin_s() const {
  return session_.has_unbroken_contact() ? body_.on_skin_s() : -HUGE_VAL;
}

bool Guard::has_held_skin_since(double time_s) const {
  return skin_s() > time_s && body_.contact.has_held_since(time_s);
}

void Guard::follow_signal(const Frame& frame, const Signal& signal) {
  // A clock that steps hides how long it was.
  const double silence_s = frame.clock_stepped ? HUGE_VAL : frame.time_s - frame_s_;
  frame_s_ = frame.time_s;
  // The margin keeps the rounding of times from deciding.
  if (signal_s_ && (frame.clock_stepped || signal.flat_from_s ||
                    frame_s_ - *signal_s_ > kMaxBridgedGapS + 1e-6)) [[unlikely]]
    follow_absence(signal, silence_s);
  if (!signal.is_there) return;
  if (signal_s_) loop_.note_gap(frame_s_ - std::exchange(*signal_s_, frame_s_));
  session_.signal_seen(now_s_);
}

[[gnu::noinline]] void Guard::follow_absence(const Signal& signal, double silence_s) {
  if (!is_absent()) {
    const double from_s = signal.flat_from_s.value_or(*signal_s_);
    const bool goes_on = absence_ && from_s - *absence_->until_s < kLeastSignalS;
    absence_ = {.first_s = goes_on ? absence_->first_s : from_s, .from_s = from_s};
    if (signal.flat_from_s) session_.signal_lost(from_s);
    if (!stream_.choice()) stream_.cut();
  }
  absence_->is_flat = absence_->is_flat || signal.flat_from_s;
  absence_->silence_s = std::max(absence_->silence_s, silence_s);
  if (const Break cause = cause_of_absence(signal); cause > absence_->cause) {
    absence_->cause = cause;
    interrupt(cause);
    if (cause != Break::pause) session_.signal_missing();
  }
  if (is_pause()) {
    session_.paused(frame_s_ - absence_->from_s);
    session_.signal_excused(body_.working_s());
  } else if (signal.flat_from_s) {
    session_.signal_excused(skin_s());
  }
  if (signal.is_there) absence_->until_s = frame_s_;
}

/// Another channel must have worked within the absence, once that is long enough to tell.
double Guard::evidence_from_s() const {
  return std::clamp(absence_->from_s, frame_s_ - kWorksWithinS, frame_s_ - kLongestDropoutS);
}

bool Guard::is_pause() const {
  return sensor_.longest_pause_s > 0 && !absence_->is_flat &&
         absence_->silence_s <= kLongestDropoutS &&
         frame_s_ - absence_->from_s <=
             std::min(sensor_.longest_pause_s, kLongestPauseS) + kMaxBridgedGapS &&
         body_.working_s() > evidence_from_s();
}

Break Guard::cause_of_absence(const Signal& signal) const {
  if (absence_->silence_s > kLongestDropoutS) return Break::take_off;
  const bool is_short = frame_s_ - absence_->first_s <= kLongestDropoutS;
  if (is_pause()) {
    const Break least = absence_->silence_s > kPauseFramesS ? Break::dropout : Break::pause;
    if (!is_short && awaits_first_window()) return Break::take_off;
    const bool has_held =
        session_.has_unbroken_contact() && body_.contact.has_held_since(evidence_from_s());
    if (is_short || has_held) return least;
    // No band comes off or goes on without a jolt, and it stays warm all through that.
    if (body_.motion.jolt_s() >= std::max(absence_->from_s, frame_s_ - kWorksWithinS))
      return Break::take_off;
    if (body_.motion.working_s() > evidence_from_s()) return least;
    return body_.contact.warm_s() > evidence_from_s() ? Break::dropout : Break::take_off;
  }
  // Another channel has until the signal is back to show that it kept the pulse.
  if (signal.is_there ? absence_->has_survivor : signal.on_another_channel) return Break::dropout;
  const bool stayed_on =
      absence_->is_flat ? has_held_skin_since(std::max(absence_->from_s, frame_s_ - kWorksWithinS))
                        : is_short;
  return stayed_on ? Break::dropout : Break::take_off;
}

void Guard::interrupt(Break cause, Reason reason) {
  // Or whoever came after the break would be enrolled unchecked.
  const bool is_checked =
      recogniser_->checks_its_enrolment() && (has_good_window_ || opening_ == Opening::password);
  if (cause == Break::dropout && session_.is_enrolling() && !is_checked) cause = Break::take_off;
  if (cause != Break::pause) session_.broke(cause, now_s_, reason);
  if (heard_ != nullptr) heard_->cut();
  recogniser_->interrupt(cause);
}

/// The level steps when the sensor is put on too, so this waits until that must be over.
void Guard::weigh_unchosen_light(double value) {
  if (light_.push(value) && frame_s_ > from_s_ + Deadlines{}.worn_within + kStepS &&
      has_stepped_off())
    interrupt(Break::take_off, Reason::off_skin);
}

bool Guard::has_stepped_off() {
  return light_.has_stepped_off() && !has_held_skin_since(frame_s_ - kStepS);
}

void Guard::note_good_window() {
  has_good_window_ = has_good_window_ || reading().quality >= guard::kGoodQuality;
}

[[gnu::noinline]] void Guard::weigh_light() {
  note_good_window();
  if (has_stepped_off()) {
    light_off_s_ = frame_s_;
    return interrupt(Break::take_off, Reason::off_skin);
  }
  // The paper's method has no gate, and locks on whatever is no pulse of the wearer's.
  if (!recogniser_->lacks_pulse()) {
    light_.note_pulse();
  } else if (session_.is_enrolling()) {
    // A restless wrist may give no pulse before the band comes off.
    light_.note_wear();
  }
  const bool has_faded = watches_[stream_.choice()->channel].faint_for_s() > kFaintIsLostS;
  // The gate can take a table's hiss for a pulse, against all the other signs.
  const bool is_noise = has_faded && light_.is_hiss() && light_.lacks_pulse();
  const bool is_felt = passes_pulse() && !is_noise;
  if (is_felt) felt_s_ = frame_s_;
  const bool is_unfelt = !is_felt && skin_s() < frame_s_ - kLightS;
  // A resting arm lies still too, so against a contact channel that takes the light's word as well.
  const bool rests = session_.has_unbroken_contact() && body_.contact.says() == Wear::on_skin;
  const bool lies_still = body_.motion.lies_still() && !rests;
  if (!is_unfelt || !lies_still) stirred_s_ = frame_s_;
  if (!is_unfelt) return;
  const bool is_faint = is_noise || (has_faded && recogniser_->lacks_pulse());
  const double unfelt_s = frame_s_ - felt_s_;
  // While it enrols, the wait for a sign of wear ends what only looks like a pulse.
  const bool has_template = !session_.is_enrolling();
  const bool is_hiss = has_template && unfelt_s > kWeakPulseS
                           ? light_.is_steady_and_rough()
                           : unfelt_s > kOneWindowS && light_.is_hiss();
  const bool is_lamp =
      has_template && recogniser_->lacks_pulse() && unfelt_s > kLightS && light_.is_flicker();
  const bool is_off = is_faint || is_lamp ||
                      ((is_hiss || frame_s_ - stirred_s_ > kStillIsOffS) && light_.lacks_pulse());
  if (is_off && !leave_failed_channel(kLightS, true)) session_.lock(now_s_, Reason::no_signal);
}

Wear Guard::light_says() const {
  if (is_absent()) return absence_->is_flat ? Wear::off_skin : Wear::unknown;
  if (passes_pulse()) return Wear::on_skin;
  return frame_s_ - light_off_s_ < kLightS || light_.is_hiss() ? Wear::off_skin : Wear::unknown;
}

}  // namespace samepulse::session
