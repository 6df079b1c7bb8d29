#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "core/match/attempt.hpp"
#include "core/nn/model.hpp"
#include "core/session/guard.hpp"

// The rules:
//  - During a match a second guard enrols, unheard, from the beats that are being matched. An
//  accept
//    puts it in the first one's place. Any other result wipes it.
//  - An accept counts only if that guard saw no hole, which could hide a hand-over.
//  - An accept leads from `locked` to `enrolling`, and from `doubt` to `trusted`. A reject locks.
namespace samepulse::session {

/// The whole flow for one wearable: a match or a login, then the guard. It starts locked.
class Wearer {
 public:
  /// The model must outlive it.
  Wearer(Sensor sensor, const nn::Model& guard_model, Session::Listener listener,
         Deadlines deadlines = {});

  /// The wearer has proved who they are by other means: enrols afresh.
  void log_in(double now_s);

  /// Starts matching the frames from `start_s` on. The attempt must last until its result is taken.
  void begin_match(match::Attempt& attempt, double start_s);
  /// It doesn't move the time: a result waits until a wearable's frame or `advance` has reached it.
  void push_token(const Frame& frame);
  /// No more of the token will come.
  void end_token();
  /// Ends the match with no result.
  void abandon_match();
  [[nodiscard]] bool is_matching() const { return attempt_ != nullptr; }
  /// The last match's result, once.
  std::optional<match::Result> take_result() { return std::exchange(result_, std::nullopt); }

  void push(const Frame& frame);
  void advance(double now_s);
  /// It ends a match too, as a retry.
  void lock(double now_s, Reason reason);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] std::optional<double> suspicion() const { return guards_[current_].suspicion(); }

 private:
  Guard& current() { return guards_[current_]; }
  Guard& candidate() { return guards_[1 - current_]; }
  void hear(std::size_t guard, const Event& event);
  void tell(const Event& event);
  void settle();
  void promote_candidate();

  Session::Listener listener_;
  std::array<Guard, 2> guards_;
  std::size_t current_ = 0;
  State state_ = State::locked;
  double now_s_ = -HUGE_VAL;
  match::Attempt* attempt_ = nullptr;
  double start_s_ = 0;
  /// Why the candidate's beats can't be taken for one wearer's.
  std::optional<match::Reason> spoiled_;
  std::optional<match::Result> result_;
};

}  // namespace samepulse::session
