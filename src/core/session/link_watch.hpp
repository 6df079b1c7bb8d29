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
  /// The wearer is at the desk, so the next strengths give its level anew.
  void forget_level() {
    desk_count_ = 0;
    weak_locks_s_ = HUGE_VAL;
  }

  /// When the session locks unless the link recovers, or infinity.
  [[nodiscard]] double locks_s() const { return std::min(lost_locks_s_, weak_locks_s_); }
  [[nodiscard]] Reason reason() const {
    return lost_locks_s_ <= weak_locks_s_ ? Reason::link_lost : Reason::link_weak;
  }

 private:
  double lost_locks_s_ = HUGE_VAL;
  double weak_locks_s_ = HUGE_VAL;
  double first_strength_s_ = 0;
  double last_strength_s_ = 0;
  /// The mean of the first strengths, and how many it is of.
  float desk_dbm_ = 0;
  int desk_count_ = 0;
  float recent_dbm_ = 0;
};

}  // namespace samepulse::session
