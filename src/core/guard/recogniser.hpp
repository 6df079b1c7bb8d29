#pragma once

#include <cmath>

#include "core/guard/window.hpp"
#include "core/signal/pulse_check.hpp"

namespace samepulse::guard {

enum class Finding {
  /// Nothing new, or signal too poor to judge.
  nothing,
  enrolled,
  /// The enrolled wearer was recognised.
  wearer,
  /// Evidence of another wearer is gathering.
  suspect,
  stranger,
};

/// The `Recogniser::suspicion` above which it finds `Finding::suspect`.
inline constexpr double kDoubtSuspicion = 0.5;

/// Why a stretch of pulse ended, from the least to the most likely to hide a change of wearer.
enum class Break {
  /// The sensor paused its light as it had declared, and showed no sign of leaving the skin.
  pause,
  /// Samples were lost for less time than a hand-over takes.
  dropout,
  /// Any other hole, or a sign that the sensor was off the skin.
  take_off,
};

/// What a recogniser made of its latest window. NaN where it has nothing to say.
struct Reading {
  /// From 0 for no pulse to 1.
  double quality = NAN;
  /// The natural logarithm of how much likelier it is the wearer's than a stranger's.
  double score = NAN;
};

/// A method of telling whether a pulse is still the enrolled wearer's.
class Recogniser {
 public:
  virtual ~Recogniser() = default;

  /// Its check of 8 s, at the even rate at which it takes an upright pulse. A check keeps nothing
  /// between calls and is large, so those who feed the recogniser borrow this one.
  virtual signal::PulseCheck& check() = 0;
  /// The RMS of the wearer's band-passed pulse, in the sensor's units; 0 before enrolment.
  [[nodiscard]] virtual float pulse_size() const = 0;

  /// How old the signal behind a finding is. The deadlines for recognition count from then.
  [[nodiscard]] virtual double finding_age_s() const { return 0; }
  /// Whether it refuses noise by itself, and so may be given signal that nobody has checked.
  [[nodiscard]] virtual bool refuses_noise() const { return false; }
  /// Whether it notices a change of wearer while enrolling, and so may enrol across a dropout.
  [[nodiscard]] virtual bool checks_its_enrolment() const { return false; }
  /// Whether it has found no pulse in its latest signal.
  [[nodiscard]] virtual bool lacks_pulse() const { return false; }
  /// Whether what it was given to enrol is plainly a lamp's or a hum.
  [[nodiscard]] virtual bool sees_machine() const { return false; }
  /// The evidence of another wearer that has gathered, from 0 to 1, where it locks.
  [[nodiscard]] virtual double suspicion() const { return 0; }
  [[nodiscard]] virtual Reading reading() const { return {}; }

  virtual Finding push(double value) = 0;
  /// It holds for the samples that follow.
  virtual void feel_skin(Conductance /*conductance*/) {}
  /// No window may span it. It may be told of one break again, as a graver one.
  virtual void interrupt(Break cause) = 0;
  /// Another witness has shown that the latest signal is the wearer's. The suspicion falls to at
  /// most this, and the template may learn from that signal.
  virtual void confirm(double /*most_suspicion*/) {}
  /// Wipes the template. The next samples enrol a new wearer.
  virtual void forget() = 0;
};

}  // namespace samepulse::guard
