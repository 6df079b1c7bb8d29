#pragma once

#include <string_view>

#include "core/match/security.hpp"
#include "core/nn/model.hpp"

namespace samepulse::guard {

/// The model's settings. `eval guard --calibrate` fits `lock` and `regain`. Their units are those
/// of the model's detector.
struct Thresholds {
  static constexpr std::string_view kLockName = "threshold.lock";
  static constexpr std::string_view kRegainName = "threshold.regain";
  static constexpr std::string_view kAllowanceName = "threshold.allowance";
  static constexpr double kLowest = 1;
  static constexpr double kHighest = 1000;
  /// An owner must be able to reach it within the deadline after a hole.
  static constexpr double kHighestRegain = 20;
  static constexpr double kHighestAllowance = 3;

  /// Evidence against the wearer that locks.
  double lock = 0;
  /// Evidence for them that ends the doubt after a take-off.
  double regain = 0;
  /// The benefit of the doubt in unbroken wear: changes of posture are far more common than changes
  /// of wearer.
  double allowance = 0;

  /// Throws `std::invalid_argument` for values that would switch the guard off.
  static Thresholds of(const nn::Model& model,
                       match::Security security = match::Security::standard);
};

}  // namespace samepulse::guard
