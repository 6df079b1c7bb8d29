#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "core/session/event.hpp"

// The rules:
//  - Only `open`, which stands for a login or a match, leads out of `locked`.
//  - Only enrolment, recognition and a match lead to `trusted`, and only they reset the clock of
//    recognition.
//  - A hole may hide a hand-over. It means doubt, and while enrolling, when there is no template to
//    check the wearer against, a lock.
//  - Any time without signal is a hole, and nobody is trusted during it.
//  - Deadlines pass whether or not data comes, and an event bears its deadline's time.
namespace samepulse::session {

/// All in seconds.
struct Deadlines {
  double enrol_within = 180;
  double doubt_unrecognised = 30;
  double lock_unrecognised = 180;
  double doubt_without_signal = 2;
  /// Under 10 s, with room for a source's look-ahead.
  double lock_without_signal = 9;
  double recognise_after_hole = 30;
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
  /// Whether the signal was lost, or is overdue. Either is a hole.
  [[nodiscard]] bool lacks_signal() const {
    return signal_lost_ || now_s_ >= signal_s_ + deadlines_.doubt_without_signal;
  }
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
  void signal_seen(double now_s) {
    advance(now_s);
    if (state_ != State::enrolling && lacks_signal()) hole(signal_s_, now_s);
    signal_s_ = std::max(signal_s_, now_s);
    signal_lost_ = false;
    if (awaits_signal_) nothing_due_before_s_ = -HUGE_VAL;
    awaits_signal_ = false;
  }
  /// What came since `from_s` proved to be no signal.
  void signal_lost(double from_s, double now_s);
  /// Signal was missing since `from_s`.
  void hole(double from_s, double now_s);
  /// The signal is that of a sensor on a body.
  void worn(double now_s);
  void enrolled(double now_s);
  /// From signal that is `age_s` old.
  void recognised(double now_s, double age_s = 0, Reason reason = Reason::recognised);
  /// A match has shown whose beats these are, so trust needn't wait for the template.
  void matched(double now_s);
  void suspect(double now_s);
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
  [[nodiscard]] std::optional<Event> next_deadline() const;
  void pass_deadlines(double now_s);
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
  double unbroken_s_ = 0;
  double recognised_s_ = 0;
  /// The start of the first hole since the wearer was last recognised.
  std::optional<double> hole_s_;
  /// Spares most frames the search for a deadline. Whatever may bring one nearer resets it.
  double nothing_due_before_s_ = -HUGE_VAL;
};

}  // namespace samepulse::session
