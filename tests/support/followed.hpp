#pragma once

#include <cmath>

#include "io/models/shipped.hpp"
#include "io/open_recording.hpp"
#include "io/recording.hpp"
#include "support/files.hpp"
#include "support/guarded.hpp"

/// The default guard on a whole recording.
namespace samepulse::test {

using Events = std::vector<session::Event>;

/// From a login at its start. The time then runs on to `until_s`, if that is given.
inline Events follow(const io::Recording& recording, double until_s = 0) {
  Guarded guarded(models::shipped("guard-default"), recording.info.sensor());
  guarded.authenticator.log_in(recording.start_s());
  for (const Frame& frame : recording.frames) guarded.authenticator.push(frame);
  if (until_s > 0) guarded.authenticator.advance(until_s);
  return guarded.events;
}

/// A clip of data/take-offs, with a new login after each lock before it leaves the skin at 600 s.
inline Events follow_take_off(const io::Recording& clip) {
  Guarded guarded(models::shipped("guard-default"), clip.info.sensor());
  for (const Frame& frame : clip.frames) {
    if (guarded.authenticator.state() == session::State::locked && frame.time_s < 590)
      guarded.authenticator.log_in(frame.time_s);
    guarded.authenticator.push(frame);
  }
  return guarded.events;
}

/// When it first entered a state after some time, or infinity.
inline double first_s(const Events& events, session::State state, double after_s = -HUGE_VAL) {
  for (const session::Event& event : events) {
    if (event.state == state && event.time_s > after_s) return event.time_s;
  }
  return HUGE_VAL;
}

/// One of the real E4 records, by its path under data/.
inline io::Recording real_wrist(const std::string& name, bool pulse_only = false) {
  io::ReadOptions options;
  options.polarity = Polarity::up;
  options.pulse_only = pulse_only;
  return io::read_all(*io::open_recording(shared("data") / name, options));
}

/// Calls `change` on each frame between two times.
io::Recording with(io::Recording recording, double from_s, double to_s, auto change) {
  for (Frame& frame : recording.frames) {
    if (frame.time_s >= from_s && frame.time_s < to_s) change(frame);
  }
  return recording;
}

inline io::Recording with_hole(io::Recording recording, double from_s, double length_s) {
  std::erase_if(recording.frames, [&](const Frame& frame) {
    return frame.time_s >= from_s && frame.time_s < from_s + length_s;
  });
  return recording;
}

}  // namespace samepulse::test
