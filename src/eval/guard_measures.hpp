#pragma once

#include "eval/guard_protocols.hpp"

/// What is counted in the guard's trials.
namespace samepulse::eval {

/// What one trial adds to a figure, and out of how much. Nothing if it is left out.
struct Tally {
  double value = 0;
  double out_of = 1;
};
using Measure = std::function<std::optional<Tally>(const Trial&)>;

/// Of the trials that count.
Observations observe(const Trials& trials, const Measure& measure);
std::size_t counted(const Trials& trials);

/// A share of trials.
Measure whether(std::function<bool(const Trial&)> holds);
/// A rate for each hour of an owner.
Measure hourly(std::function<std::size_t(const Followed&)> count);

Measure false_locks();
Measure locked_within(double seconds);
/// Counted from when the sensor is on someone again.
Measure trusted_within(double seconds);

/// A trial that never locked is later than any other, so there is no median unless half locked.
Estimate median_delay(std::size_t people, const Trials& trials);

/// Reasons for a lock that are reported as one.
struct Cause {
  std::string_view key;
  std::string_view label;
};
std::span<const Cause> causes();
/// Every reason has one.
const Cause& cause_of(session::Reason reason);

}  // namespace samepulse::eval
