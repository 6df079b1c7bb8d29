#pragma once

#include <memory>
#include <vector>

#include "core/guard/recogniser.hpp"
#include "core/session/body_watch.hpp"
#include "core/session/heard_pulse.hpp"
#include "core/session/light_watch.hpp"
#include "core/session/loop_watch.hpp"
#include "core/session/session.hpp"
#include "core/session/signal_watch.hpp"
#include "core/signal/pulse_stream.hpp"

namespace samepulse::session {

/// Turns one sensor's frames into what a session is told: signal, breaks, wear, and whose pulse it
/// is.
class Guard {
 public:
  /// The session and the watch must outlive it. The watch gets each frame first.
  Guard(Sensor sensor, std::unique_ptr<guard::Recogniser> recogniser, Session& session,
        const BodyWatch& body);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard() { forget(); }

  /// Forgets the last wearer, and enrols afresh. Frames before `from_s` may be another wearer's.
  void begin(double from_s);
  /// The same. Until `keep_latest` or a lock it keeps its pulse in `heard`, and then wipes that.
  void begin_for_match(double from_s, HeardPulse& heard);
  /// Only during a match. What it heard before then leaves the template.
  void enrol_again_from(double from_s);
  /// The signal so far has been matched. It enrols from that, and waits for no better.
  void keep_latest();
  /// Times must rise.
  void push(const Frame& frame);
  /// No template outlives its session.
  void forget_if_locked() {
    if (remembers_wearer_ && session_.state() == State::locked) forget();
  }

  /// The evidence of another wearer, from 0 to 1, where it locks.
  [[nodiscard]] double suspicion() const { return recogniser_->suspicion(); }
  [[nodiscard]] guard::Reading reading() const { return recogniser_->reading(); }
  [[nodiscard]] bool sees_machine() const { return recogniser_->sees_machine(); }
  [[nodiscard]] Wear light_says() const;
  /// A match may accept before it. Whoever followed a pause would then be the whole template.
  [[nodiscard]] bool awaits_first_window() const {
    return opening_ == Opening::match && session_.is_enrolling() && !has_good_window_;
  }
  void confirm(double most_suspicion) { recogniser_->confirm(most_suspicion); }
  signal::PulseCheck& check() { return recogniser_->check(); }

 private:
  /// A time without signal.
  struct Absence {
    /// With those just before it, which only scraps of signal divide from it.
    double first_s = 0;
    double from_s = 0;
    /// When the signal came back, if it has.
    std::optional<double> until_s{};
    /// Whether samples came that were no signal, as against none.
    bool is_flat = false;
    /// The longest time with no frame at all.
    double silence_s = 0;
    /// Whether another channel has kept the pulse, and taken over.
    bool has_survivor = false;
    std::optional<guard::Break> cause{};
  };

  struct Signal {
    bool is_there = false;
    /// Since when all samples have been no signal, if they have.
    std::optional<double> flat_from_s{};
    bool on_another_channel = false;
  };

  // guard.cpp: the pulse.
  Signal watch_channels(const Frame& frame);
  void judge(const signal::PulseSample& sample);
  void hear(double time_s, double value);
  void heed(guard::Finding finding);
  void forget();
  void start_over();

  // guard_channels.cpp: the choice of a channel.
  void vote_on(Frame frame);
  void hear_guess(const signal::PulseSample& sample);
  void pass_over_dead_guess();
  void stop_waiting_if_due();
  void leave_guess();
  void forget_guess();
  void look_for_better_channel();
  bool leave_failed_channel(double failed_for_s, bool must);
  bool change_channel(const std::optional<signal::PulseStream::Rival>& rival, guard::Break cause);

  // guard_wear.cpp: breaks and wear.
  void follow_contact();
  [[nodiscard]] double skin_s() const;
  [[nodiscard]] bool has_held_skin_since(double time_s) const;
  void follow_signal(const Frame& frame, const Signal& signal);
  void follow_absence(const Signal& signal, double silence_s);
  [[nodiscard]] double evidence_from_s() const;
  [[nodiscard]] bool is_pause() const;
  [[nodiscard]] guard::Break cause_of_absence(const Signal& signal) const;
  void weigh_unchosen_light(double value);
  bool has_stepped_off();
  void note_good_window();
  void weigh_light();
  void interrupt(guard::Break cause, Reason reason = Reason::hole);
  [[nodiscard]] bool is_absent() const { return absence_ && !absence_->until_s; }
  [[nodiscard]] bool passes_pulse() const {
    return recogniser_->refuses_noise() && !recogniser_->lacks_pulse();
  }

  Sensor sensor_;
  std::unique_ptr<guard::Recogniser> recogniser_;
  Session& session_;
  const BodyWatch& body_;
  /// Null outside a match.
  HeardPulse* heard_ = nullptr;
  signal::PulseStream stream_;
  /// For each channel.
  std::vector<SignalWatch> watches_;
  LightWatch light_;
  LoopWatch loop_;
  /// Brings the chosen channel to the size of the one that was enrolled.
  float gain_ = 1;

  double from_s_ = 0;
  /// A password enrols whoever wears the sensor, and a match only those who wore it then.
  Opening opening_ = Opening::password;
  /// The latest frame's own time, and when it was known.
  double frame_s_ = 0;
  double now_s_ = 0;
  /// Up to then the recogniser was given the stream's guess.
  double heard_s_ = -HUGE_VAL;
  /// The time of the last frame with signal, once there has been more than a start-up gives.
  std::optional<double> signal_s_;
  std::optional<Absence> absence_;
  double left_skin_s_ = -HUGE_VAL;
  double light_off_s_ = -HUGE_VAL;
  /// When it last felt a pulse, and when it last did that or moved.
  double felt_s_ = -HUGE_VAL;
  double stirred_s_ = -HUGE_VAL;
  bool is_off_skin_ = false;
  bool has_good_window_ = false;
  bool has_light_to_weigh_ = false;
  /// `light_` and the recogniser have had only the stream's guess.
  bool holds_guess_ = false;
  bool guess_has_pulse_ = false;
  /// It has moved to a channel with no pulse, and recognised nobody since.
  bool has_left_blindly_ = false;
  bool remembers_wearer_ = false;
};

}  // namespace samepulse::session
