#pragma once

#include <algorithm>
#include <cmath>

#include "core/session/event.hpp"

namespace samepulse::session {

/// Follows a sensor's radio link through one session, to tell when its wearer has walked away.
/// A link can only lock. A strong one proves nothing, since a body hides a radio more than some
/// metres do, and anyone can send under the sensor's address.
class LinkWatch {
 public:
  /// `heard_s` is the time of the last frame.
  void lose(double now_s, double heard_s);
  void regain() { lost_locks_s_ = HUGE_VAL; }
  void hear_strength(double now_s, double strength_dbm);
  /// The wearer is at the desk, so the strengths of the next seconds give its level anew.
  void measure_level(double now_s);

  /// When the session locks unless the link recovers, or infinity.
  [[nodiscard]] double locks_s() const { return std::min(lost_locks_s_, weak_locks_s_); }
  [[nodiscard]] Reason reason() const {
    return lost_locks_s_ <= weak_locks_s_ ? Reason::link_lost : Reason::link_weak;
  }

 private:
  /// Where nothing was heard at the desk, its level is the best since, and at least this.
  static constexpr float kLeastGuessDbm = -65;

  double lost_locks_s_ = HUGE_VAL;
  double weak_locks_s_ = HUGE_VAL;
  double at_desk_until_s_ = -HUGE_VAL;
  double last_strength_s_ = -HUGE_VAL;
  /// The level at the desk, and how many strengths it is the mean of.
  float desk_dbm_ = kLeastGuessDbm;
  int desk_count_ = 0;
  float recent_dbm_ = 0;
};

}  // namespace samepulse::session
