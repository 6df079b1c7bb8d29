#pragma once

#include "ppgtransid/accuracy.hpp"
#include "ppgtransid/sizes.hpp"

namespace samepulse::ppgtransid {

/// Whole attempts of up to 30 s at samepulse's default match, by `samepulse eval match`'s protocol.
struct DefaultResults {
  Verdicts verdicts;
  /// For each pairing, whether the shipped model was trained on it. It is then judged by models
  /// that are trained again, by folds of people.
  std::vector<bool> retrained;
  /// What was missing for that.
  std::vector<std::string> notes;
};

DefaultResults run_default_method(const reproduce::Run& run, const Study& study,
                                  const Sizes& sizes);

}  // namespace samepulse::ppgtransid
