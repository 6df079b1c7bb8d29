#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "core/guard/recogniser.hpp"
#include "core/session/event.hpp"

// The rules:
//  - Only `open`, which stands for a login or a match, leads out of `locked`.
//  - Only enrolment, recognition and a match lead to `trusted`, and only they reset the clock of
//    recognition.
//  - A break in the signal or in the wear may hide a hand-over. It means doubt until the wearer is
//    recognised afresh. While enrolling there is no template for that, so a take-off locks.
//  - Nobody is trusted while there is no signal, but for a pause that the sensor has declared.
//  - While a contact channel shows unbroken wear, the limits on bad signal are longer.
//  - Deadlines pass whether or not data comes, and an event bears its deadline's time.
namespace samepulse::session {

/// Less than it takes to move a device to another body.
inline constexpr double kLongestDropoutS = 3.5;

/// All in seconds.
struct Deadlines {
  double enrol_within = 180;
  double doubt_unrecognised = 30;
  double lock_unrecognised = 180;
  /// While a contact channel shows unbroken wear, the limits on bad signal are so many times
  /// longer.
  double patience_in_contact = 10.0 / 3;
  double doubt_in_silence = 2;
  /// Under 10 s, with room for a source's look-ahead.
  double lock_without_signal = 9;
  /// When no frames come at all, a batch may be on its way.
  double lock_in_silence = kLongestBatchS + 1;
  /// From when a contact channel shows that it is off, which takes 3 s to be sure of.
  double lock_off_skin = 24;
  /// After a break the wearer has so much time with a pulse to be recognised in, and the next two
  /// in all.
  double recognise_after_break = 30;
  double lock_after_take_off = 60;
  double lock_after_dropout = 120;
  double longest_session = 12 * 3600;
  /// Whoever wears the sensor by then is enrolled, so it is short.
  double worn_within = 30;
  /// From the last sign of wear, until there is a template.
  double lock_unworn = 20;
  /// From when a second pulse differs, unless that is settled.
  double lock_disputed = 45;
};

/// The authenticator's states and deadlines, for one enrolment. Every call first lets the deadlines
/// up to its time pass.
class Session {
 public:
  /// Hears each change of state. It is not told how the session was opened.
  using Listener = std::function<void(const Event&)>;

  /// Whether the sensor is known to be sending when the session opens.
  enum class Signal { due, awaited };

  Session(Deadlines deadlines, Listener listener);

  [[nodiscard]] State state() const { return state_; }
  /// Whether the signal was lost, or frames are overdue.
  [[nodiscard]] bool lacks_signal() const { return signal_lost_ || now_s_ >= overdue_s(); }
  /// Whether its latest frame is from early in a batch, whose rest is on its way.
  [[nodiscard]] bool awaits_rest_of_batch() const { return is_stale() && !lacks_signal(); }
  /// Whether anything but a pause has broken it since it opened.
  [[nodiscard]] bool has_broken() const { return has_broken_; }
  /// Whether nobody has been recognised since such a break.
  [[nodiscard]] bool has_open_break() const { return break_.has_value(); }
  [[nodiscard]] bool awaits_signal() const { return awaits_signal_ && state_ != State::locked; }
  /// Whether there is no template yet. After `matched`, that can be so in any state.
  [[nodiscard]] bool is_enrolling() const { return enrolling_ && state_ != State::locked; }

  void open(double now_s, Signal signal = Signal::due);

  /// Deadlines beside the usual ones. Each is infinite while there is none.
  struct Terms {
    double worn_by_s = HUGE_VAL;
    double trusted_by_s = HUGE_VAL;
    double ends_s = HUGE_VAL;
  };
  [[nodiscard]] const Terms& terms() const { return terms_; }
  /// It keeps the nearer of each.
  void impose(const Terms& terms);
  /// Nothing waits for it to be trusted any more.
  void waive_trust() { terms_.trusted_by_s = HUGE_VAL; }

  void advance(double now_s) {
    if (now_s >= nothing_due_before_s_) pass_deadlines(now_s);
    now_s_ = std::max(now_s_, now_s);
  }
  /// A frame has come, with signal or without.
  void heard(double now_s) {
    advance(now_s);
    if (now_s_ - now_s > batch_s_ || now_s_ > batch_expires_s_) note_lateness(now_s_ - now_s);
    heard_s_ = now_s;
    if (!awaits_signal_ && now_s - signal_s_ >= deadlines_.lock_without_signal)
      change({now_s_, State::locked, Reason::no_signal});
    if (batch_s_ > 0) hold_to_deadlines(now_s);
  }
  void signal_seen(double now_s) {
    signal_s_ = std::max(signal_s_, now_s);
    signal_lost_ = false;
    if (awaits_signal_) nothing_due_before_s_ = -HUGE_VAL;
    awaits_signal_ = false;
    if (owed_ && !is_stale()) trust(owed_->as_of_s, owed_->reason);
  }
  /// What came since `from_s` proved to be no signal.
  void signal_lost(double from_s);
  /// Nobody is trusted until it is seen again.
  void signal_missing() { signal_lost_ = true; }
  /// Up to then, another channel has shown that the sensor is in place.
  void signal_excused(double until_s) { signal_s_ = std::max(signal_s_, until_s); }
  /// The sensor has paused its light for so long, in which nobody could be recognised.
  void paused(double for_s) { pause_s_ = std::max(pause_s_, for_s); }
  /// Anything but a pause. The reason is that of the doubt.
  void broke(guard::Break cause, double now_s, Reason reason = Reason::hole);
  /// So much more time has passed with no pulse to judge.
  void lacked_pulse(double for_s) {
    if (break_) break_->judged_by_s += for_s;
  }
  /// A contact channel showed skin at that time.
  void on_skin(double as_of_s);
  /// Whether it has kept doing so since the login or a recognition. Skin that shows later may be
  /// anyone's, or something damp.
  [[nodiscard]] bool has_unbroken_contact() const { return now_s_ <= contact_stands_until_s(); }
  /// It has stopped for long enough to hide a hand-over.
  void lose_contact_channel() {
    if (std::exchange(on_skin_s_, -HUGE_VAL) > -HUGE_VAL) nothing_due_before_s_ = -HUGE_VAL;
    skin_from_s_ = now_s_;
  }
  /// A contact channel has left the skin. It locks unless it is back, or the wearer recognised.
  void left_skin(double now_s);
  void back_on_skin(double now_s);
  /// The signal is that of a sensor on a body.
  void worn(double now_s);
  void enrolled(double now_s);
  /// An open session is `enrolling` again.
  void lose_template();
  /// From signal that is `age_s` old.
  void recognised(double now_s, double age_s = 0, Reason reason = Reason::recognised);
  /// A match has shown whose beats these are, so trust needn't wait for the template.
  void matched(double now_s);
  void suspect(double now_s, Reason reason = Reason::suspected);
  /// The shape's suspicion has subsided.
  void calm() { is_suspected_ = false; }
  /// When the latest suspicion or dispute since the last recognition began, in whatever state.
  [[nodiscard]] std::optional<double> suspected_since_s() const { return suspected_s_; }
  /// A second pulse differs. That means doubt, which no recognition ends until it is settled,
  /// and a lock if it isn't in time. Each dispute must be settled by itself.
  void dispute(double now_s);
  void settle_dispute() { disputes_ = std::max(disputes_ - 1, 0); }
  [[nodiscard]] bool is_disputed() const { return disputes_ > 0 && state_ != State::locked; }
  /// When it last knew the wearer with no help from a second pulse. A hole or a suspicion voids it.
  [[nodiscard]] double self_recognised_s() const { return self_recognised_s_; }
  /// When the signal last broke off, or the session opened. What came before may be another's.
  [[nodiscard]] double unbroken_since_s() const { return unbroken_s_; }
  void lock(double now_s, Reason reason);

 private:
  /// One from early in a batch, which grants trust only if the rest of the batch lets it stand.
  struct Recognition {
    double as_of_s;
    Reason reason;
  };

  /// All the breaks since the wearer was last recognised.
  struct Breaks {
    /// The first of them, and the first take-off.
    double from_s;
    double take_off_s = HUGE_VAL;
    double judged_by_s;
    std::optional<double> off_skin_s{};
    /// A contact channel began them, and its time off the skin is still to be made good.
    bool restarts_on_skin = false;
  };

  [[nodiscard]] double overdue_s() const {
    return heard_s_ + batch_s_ + deadlines_.doubt_in_silence;
  }
  void note_lateness(double late_s);
  void hold_to_deadlines(double frame_s);
  [[nodiscard]] bool is_stale() const;
  [[nodiscard]] double contact_stands_until_s() const;
  [[nodiscard]] double unless_in_contact(double from_s, double limit_s) const;
  [[nodiscard]] std::optional<Event> next_deadline() const;
  void pass_deadlines(double now_s);
  void trust_once_fresh(double as_of_s, Reason reason);
  void trust(double as_of_s, Reason reason);
  void change(const Event& event);

  Deadlines deadlines_;
  Listener listener_;
  State state_ = State::locked;
  Terms terms_;
  double now_s_ = 0;
  double opened_s_ = 0;
  double signal_s_ = 0;
  bool signal_lost_ = false;
  bool awaits_signal_ = false;
  bool enrolling_ = false;
  int disputes_ = 0;
  double disputed_s_ = 0;
  double self_recognised_s_ = -HUGE_VAL;
  bool is_suspected_ = false;
  std::optional<double> suspected_s_;
  double unbroken_s_ = 0;
  double recognised_s_ = 0;
  double pause_s_ = 0;
  std::optional<Breaks> break_;
  std::optional<Recognition> owed_;
  bool has_broken_ = false;
  double heard_s_ = 0;
  /// How far apart batches have come of late, and until when that is expected. 0 for a stream.
  double batch_s_ = 0;
  double batch_expires_s_ = HUGE_VAL;
  /// The first and the last sign of skin in the latest unbroken run. A login begins one.
  double skin_from_s_ = 0;
  double on_skin_s_ = -HUGE_VAL;
  /// Spares most frames the search for a deadline. Whatever may bring one nearer resets it.
  double nothing_due_before_s_ = -HUGE_VAL;
};

}  // namespace samepulse::session
