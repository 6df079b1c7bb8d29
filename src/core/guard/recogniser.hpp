#pragma once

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

/// A method of telling whether a pulse is still the enrolled wearer's.
class Recogniser {
 public:
  virtual ~Recogniser() = default;

  /// Its check of 8 s, at the even rate at which it takes an upright pulse. A check keeps nothing
  /// between calls and is large, so those who feed the recogniser borrow this one.
  virtual signal::PulseCheck& check() = 0;
  /// The RMS of the wearer's band-passed pulse, in the sensor's units; 0 before enrolment.
  [[nodiscard]] virtual double pulse_size() const = 0;

  /// How old the signal behind a finding is. The deadlines for recognition count from then.
  [[nodiscard]] virtual double finding_age_s() const { return 0; }
  /// Whether it refuses noise by itself, and so may be given signal that nobody has checked.
  [[nodiscard]] virtual bool refuses_noise() const { return false; }
  /// Whether it has found no pulse in its latest signal.
  [[nodiscard]] virtual bool lacks_pulse() const { return false; }
  /// The evidence of another wearer that has gathered, from 0 to 1, where it locks.
  [[nodiscard]] virtual double suspicion() const { return 0; }

  virtual Finding push(double value) = 0;
  /// A hole: no evidence may span it.
  virtual void interrupt() = 0;
  /// Wipes the template. The next samples enrol a new wearer.
  virtual void forget() = 0;
};

}  // namespace samepulse::guard
