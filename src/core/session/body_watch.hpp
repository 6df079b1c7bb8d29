#pragma once

#include <algorithm>

#include "core/session/contact_watch.hpp"
#include "core/session/motion_watch.hpp"

namespace samepulse::session {

/// A sensor's channels beside its pulse. It follows them from one session to the next.
struct BodyWatch {
  ContactWatch contact;
  MotionWatch motion;

  void push(const Frame& frame) {
    contact.push(frame.time_s, frame.contact);
    motion.push(frame.time_s, frame.motion);
  }

  /// The last sign of skin. A sensor that lies still may be on something damp.
  [[nodiscard]] double on_skin_s() const {
    return motion.lies_still() ? -HUGE_VAL : contact.on_skin_s();
  }
  /// The last time at which any of them was seen to work.
  [[nodiscard]] double working_s() const {
    return std::max({contact.on_skin_s(), contact.warm_s(), motion.working_s()});
  }
};

}  // namespace samepulse::session
