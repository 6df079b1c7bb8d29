#pragma once

#include "eval/estimate.hpp"
#include "ppgtransid/trials.hpp"

namespace samepulse::ppgtransid {

struct Verdict : Case {
  /// NaN if there was no model to judge it; such a verdict counts nowhere.
  double score = 0;
  /// At the threshold that was fixed beforehand.
  bool accepted = false;
  /// When the default method decided.
  double after_s = 0;
};
using Verdicts = std::vector<Verdict>;

/// Section 5.4's metrics: each person's, averaged with their number of pairs as the weight.
struct Accuracy {
  eval::Estimate equal_error_rate;
  eval::Estimate area_under_roc;
  /// Balanced accuracy at the threshold that is best for the person's test pairs, and at the fixed
  /// one.
  eval::Estimate at_best;
  eval::Estimate at_fixed;
};

/// Of owners against strangers.
Accuracy accuracy(std::size_t people, const Verdicts& verdicts);
/// Each person's, of owners against strangers; empty for one who lacks either.
std::vector<std::vector<eval::OperatingPoint>> error_curves(std::size_t people,
                                                            const Verdicts& verdicts);

/// Counts the verdicts of one role, and gives the share that were accepted.
std::size_t count(const Verdicts& verdicts, Role role);
eval::Estimate accepted(std::size_t people, const Verdicts& verdicts, Role role);

Verdicts where(Verdicts verdicts, const std::function<bool(const Verdict&)>& keep);

}  // namespace samepulse::ppgtransid
