#pragma once

#include <string_view>

namespace samepulse::session {

/// Only `trusted` grants anything new. `enrolling` and `doubt` keep open what is open.
enum class State { locked, enrolling, trusted, doubt };

/// How a session was opened.
enum class Opening { password, match, vouching };

/// Why the state changed.
enum class Reason {
  opened,
  enrolled,
  recognised,
  matched,
  second_agrees,
  second_differs,
  suspected,
  unrecognised,
  hole,
  stranger,
  no_signal,
  contact_lost,
  off_skin,
  looped,
  not_worn,
  not_enrolled,
  no_pulse_to_enrol,
  hole_while_enrolling,
  unrecognised_too_long,
  unrecognised_after_hole,
  too_old,
  not_matched,
  voucher_locked,
  vouching_ended,
  link_lost,
  link_weak,
  // The rest come from outside the authenticator.
  logged_out,
  revoked,
  disconnected,
  unplugged,
  stream_ended,
  screen_locked,
  no_desktop,
  machine_sleeps,
  logind_lost,
  watcher_lost,
  stopped,
  failed,
};

std::string_view name(State state);
std::string_view name(Opening opening);
/// For programs. It is the same in every release, and ends in a null.
std::string_view code(Reason reason);
/// For people. It ends in a null.
std::string_view describe(Reason reason);

struct Event {
  double time_s = 0;
  State state = State::locked;
  Reason reason = Reason::opened;
  /// For a lock, of the session that it ends.
  Opening opened_by = Opening::password;

  /// The state for anyone but whoever took the password, which shows who is at the keyboard and
  /// not who wears the device.
  [[nodiscard]] State matched_state() const {
    return opened_by == Opening::password ? State::locked : state;
  }
};

}  // namespace samepulse::session
