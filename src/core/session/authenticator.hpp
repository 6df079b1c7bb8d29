#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/match/attempt.hpp"
#include "core/match/verdict.hpp"
#include "core/session/attempt_limits.hpp"
#include "core/session/guard.hpp"
#include "core/session/link_report.hpp"
#include "core/session/link_watch.hpp"
#include "core/session/wear_watch.hpp"
#include "core/session/witnesses.hpp"

namespace samepulse::session {

class Authenticator;

/// Follows an authenticator's sensor, to compare it with another's.
class Companion {
 public:
  virtual ~Companion() = default;
  /// Each frame, once the authenticator has dealt with it.
  virtual void hear(Authenticator& from, const Frame& frame) = 0;
  /// Its session has ended.
  virtual void hear_lock(Authenticator& from) = 0;
  /// Its sensor is going away, or it is. The companion has been dropped already.
  virtual void part(Authenticator& from) = 0;
};

/// The authenticators of one owner, which may vouch for each other. It must outlive them.
class Chain {
 public:
  [[nodiscard]] bool allows_vouching() const { return allowed_; }
  /// Turning it off locks all that was vouched for.
  void allow_vouching(bool allowed, double now_s);
  /// Locks all that this device opened or allowed, and ends such matches.
  void revoke(std::int64_t device, double now_s);

 private:
  friend class Authenticator;

  std::vector<Authenticator*> members_;
  bool allowed_ = false;
};

/// What is known to feel the owner's pulse.
struct Token {
  /// The match was measured with up to this much error between the two clocks.
  static constexpr double kMostUncertaintyS = 0.1;

  /// The caller's number for it.
  std::int64_t id = 0;
  /// Null unless it is a wearable of the same chain.
  Authenticator* voucher = nullptr;
  /// Of its clock against the wearable's.
  double uncertainty_s = 0;
  /// The number of the device on which the owner allowed a vouch.
  std::optional<std::int64_t> allowed_by{};

  [[nodiscard]] bool rests_on(std::int64_t device) const {
    return id == device || allowed_by == device;
  }
};

/// Makes every grant and every lock for one wearable. It starts locked. Times are seconds on one
/// clock, and only the constructor and `connect` allocate.
class Authenticator {
 public:
  struct Setup {
    std::function<std::unique_ptr<guard::Recogniser>()> make_recogniser;
    /// Hears each change of state, or of how the session was opened. Only a lock may last no time.
    std::function<void(const Event&)> on_event{};
    /// Whether a match can open it too, which takes the memory of a second guard.
    bool matches = false;
    /// Hears a match's result, before the change that it causes.
    std::function<void(const match::Result&, double now_s)> on_result{};
    Deadlines deadlines{};
    /// From before a restart.
    AttemptLimits limits{};
    /// Puts `limits()` where a crash can't lose them, and says whether that worked. With it, a try
    /// is counted just before it is judged. Without it, as soon as it begins, so that the caller
    /// has the time to store the count.
    std::function<bool()> store_limits{};
    Chain* chain = nullptr;
    /// For measuring: after each lock, the first frame that differs stands for a login.
    bool logs_in_again = false;
  };

  explicit Authenticator(Setup setup);
  Authenticator(Setup setup, Sensor sensor);
  Authenticator(const Authenticator&) = delete;
  Authenticator& operator=(const Authenticator&) = delete;
  /// What it vouched for locks.
  ~Authenticator();

  /// In place of any other sensor, whose session ends.
  void connect(Sensor sensor);
  void disconnect(double now_s, Reason reason);

  /// The wearer has proved who they are by other means: enrols afresh, and clears the failures.
  void log_in(double now_s);
  /// A password has opened a desktop that this wearable guards. It locks unless the wearer is
  /// trusted within `within_s`. The sensor may start late, and a session that a match opened goes
  /// on. One that fails ends the enrolment at once, but the lock waits for `worn_within`: that is
  /// the owner's time to get by without it.
  void unlock_desktop(double now_s, double within_s);
  /// Ends what the password opened, and nothing else.
  void lock_desktop(double now_s, Reason reason);

  /// Frames that aren't later than the last are passed over.
  void push(const Frame& frame);
  /// For a frame that may never be pushed: its word that it came off holds whatever its time.
  void heed_contact(const Frame& frame);
  /// Tells the time, so that deadlines pass when no frame comes. A step back locks.
  void advance(double now_s);
  /// It ends a match too, as a retry.
  void lock(double now_s, Reason reason);
  /// The same, except that a desktop which still waits for its sensor keeps waiting.
  void lose_sensor(double now_s, Reason reason);
  /// A lost link means doubt and a hole, and locks unless frames soon come again. One that stays
  /// far weaker than it was when the session opened locks too.
  void report_link(double now_s, const LinkReport& report);

  /// The wearer asks for a match. That stands for two minutes, or until the state changes.
  void ask(double now_s) { asked_s_ = now_s; }
  /// When it began to want a match, by a request or by falling into doubt, if it does.
  [[nodiscard]] std::optional<double> asks_since() const;
  /// From the last time told until a match may begin, unless the limits have disabled it.
  [[nodiscard]] double wait_s() const;
  [[nodiscard]] bool may_vouch() const;
  [[nodiscard]] bool may_vouch_for(const Authenticator& other) const;

  /// Matches the frames from `start_s` on, in place of any match under way. False, with nothing
  /// changed, if it may not. The attempt must last until the match ends.
  bool begin_match(match::ResultSource& attempt, double start_s, const Token& token = {});
  /// It doesn't move the time: a result waits until a wearable's frame or `advance` has reached it.
  void push_token(const Frame& frame);
  /// No more will come from that side, so the match is judged on what there is.
  void end_side(match::Side side);
  /// Ends the match with no result.
  void abandon_match();
  [[nodiscard]] bool is_matching() const { return match_.has_value(); }
  /// Whether the match can't go on without more of the wearable's frames.
  [[nodiscard]] bool waits_for_wearable() const;
  /// Of the match that was begun last.
  [[nodiscard]] std::optional<match::Result> result() const {
    return verdict_ ? std::optional(verdict_->result) : std::nullopt;
  }
  /// The same, for a wearable that has left the match to this device.
  [[nodiscard]] const std::optional<match::Verdict>& verdict() const { return verdict_; }

  /// The last event: the state, why, and how the session was opened.
  [[nodiscard]] const Event& standing() const { return standing_; }
  [[nodiscard]] State state() const { return standing_.state; }
  /// Whether a pause would lock, since a match has accepted before the guard's first window.
  [[nodiscard]] bool needs_light() const {
    const auto& guard = enrolments_[current_].guard;
    return guard && guard->awaits_first_window();
  }
  /// The id of the token that vouched for this session.
  [[nodiscard]] std::optional<std::int64_t> vouched_by() const;
  /// The evidence of another wearer, from 0 to 1, where it locks. Nothing without a template.
  [[nodiscard]] std::optional<double> suspicion() const;
  [[nodiscard]] Witnesses witnesses() const;
  [[nodiscard]] const Sensor& sensor() const { return sensor_; }
  [[nodiscard]] const AttemptLimits& limits() const { return limits_; }

 private:
  friend class Chain;
  friend class SecondPulse;

  /// From the last beat that another device matched: a camera's pulse or a batch, and the radio.
  static constexpr double kStalestAcceptS = 15;

  struct Enrolment {
    Session session;
    /// Null without a sensor.
    std::unique_ptr<Guard> guard{};
  };

  struct Match {
    enum class Count { not_yet, counted, stored };

    match::ResultSource* attempt;
    Token token;
    double start_s;
    /// The wearable's first frame since its last hole.
    std::optional<double> heard_from_s{};
    Count count = Count::not_yet;
    bool wearable_ended = false;
  };

  Enrolment& current() { return enrolments_[current_]; }
  /// During a match it enrols, unheard, from the beats that are being matched.
  Enrolment& candidate() { return enrolments_[1 - current_]; }
  Session make_session(std::size_t index);
  void part_from_companions();
  void reach(double now_s);
  void start_clock_over();
  void hold_to_link(double now_s);
  void end_session(Reason reason);
  void open_by_password(double from_s, Session::Signal signal);
  void log_in_again_if_it_moves(const Frame& frame);
  [[nodiscard]] bool watches_wear() const;
  void hear(const Event& event);
  void tell_if_older_than(double time_s);
  void tell();
  void finish_call();

  void count_try_if_due(double token_s);
  void open_candidate(double now_s, double from_s);
  void restart_candidate_if_broken();
  void settle();
  [[nodiscard]] std::optional<match::Reason> objection_to_accept();
  void turn_away(match::Reason reason);
  void conclude(const match::Result& result);
  void grant(const Token& token);
  void drop_match();

  [[nodiscard]] std::optional<int> steps_below(const Authenticator* top) const;
  void let_down_the_vouched();
  void lock_the_vouched();

  Setup setup_;
  Sensor sensor_;
  BodyWatch body_;
  LinkWatch link_;
  /// By the candidate. Null without one.
  std::unique_ptr<HeardPulse> heard_;
  std::array<Enrolment, 2> enrolments_;
  std::size_t current_ = 0;
  std::unique_ptr<WearWatch> wear_;
  bool wear_holds_signal_ = false;

  Event standing_;
  /// Held back until the end of a call, in case it lasts no time.
  std::optional<Event> untold_;
  /// A failing sensor's lock of a desktop is put off until then. The session has ended already.
  double respite_until_s_ = -HUGE_VAL;
  std::optional<Reason> lock_put_off_;
  Opening opened_by_ = Opening::password;
  /// What opened the session, if a match did.
  std::optional<Token> token_;
  /// Spares most changes of state a search of the chain.
  bool has_vouched_ = false;

  /// The latest of the frames' times with their look-ahead, and of the times told.
  double now_s_ = -HUGE_VAL;
  /// Waits pass by this alone, since a wearable stamps its own samples.
  double told_s_ = -HUGE_VAL;
  /// The latest time told or stamped, which a step of the clock goes back from.
  double clock_s_ = -HUGE_VAL;
  double last_frame_s_ = -HUGE_VAL;
  std::array<double, kMaxChannels> last_pulse_{};

  AttemptLimits limits_;
  /// When the allowance of uncounted tries is whole again.
  double rested_s_ = -HUGE_VAL;
  double asked_s_ = -HUGE_VAL;
  std::optional<Match> match_;
  std::optional<match::Verdict> verdict_;

  std::vector<Companion*> companions_;
  /// As in `Witnesses`.
  double second_score_ = NAN;
  double second_s_ = NAN;
};

}  // namespace samepulse::session
