#pragma once

#include <string_view>

namespace samepulse::match {

enum class Decision { retry, reject, accept };

/// Their numbers are sent in a `Verdict`, so new ones go at the end.
enum class Reason {
  same_pulse,
  different_pulse,
  too_short,
  holes,
  no_token_pulse,
  no_wearable_pulse,
  token_corrupted,
  wearable_corrupted,
  both_faint,
  inconclusive,
  /// It speaks against the wearer, but owners often score as low on so brief or poor a signal.
  briefly_unlike,
  /// The pulses agree, but too far apart in time: a wrong clock, or a relay.
  out_of_step,
  // The rest are the authenticator's.
  no_samples,
  uncertain_timing,
  voucher_lost,
  not_stored,
  no_verdict,
};

/// Each reason belongs to one decision, and only `same_pulse` accepts.
Decision decision_of(Reason reason);
std::string_view name(Decision decision);
/// For programs. It is the same in every release, and ends in a null.
std::string_view code(Reason reason);
/// For people. A retry's says what to do differently. It ends in a null.
std::string_view describe(Reason reason);

struct Interval {
  double from_s = 0;
  double until_s = 0;
};

struct Result {
  Reason reason = Reason::too_short;
  /// Log odds of the same pulse; 0 when there was nothing to score.
  double score = 0;
  /// From the attempt's start to when the result could be known.
  double after_s = 0;

  [[nodiscard]] Decision decision() const { return decision_of(reason); }
};

}  // namespace samepulse::match
