#pragma once

#include "eval/guard_suite.hpp"

/// The guard's trials one by one: listed, or written out as recordings. An id is a batch's name and
/// a number, such as "swap-17". It holds for the same data, --seed, --lead and --strangers.
namespace samepulse::eval {

/// The line that heads `list_trials`.
std::string trial_list_header();
/// A line of CSV for each trial that the suite has played.
std::string list_trials(const GuardSuite& suite, const std::string& method);

/// CSV that `samepulse guard` reads.
struct WrittenTrial {
  std::string recording;
  /// Of the second device, if there is one, on the same clock.
  std::string second;
  /// What `guard` needs to replay it as it was played.
  std::vector<std::string> flags;
  /// What came of it, for people.
  std::string outcome;
};

/// Throws `io::InputError` if there is no such trial.
WrittenTrial write_trial(const GuardSuite& suite, const std::string& id);

}  // namespace samepulse::eval
