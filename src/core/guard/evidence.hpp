#pragma once

#include <string_view>

#include "core/guard/recogniser.hpp"
#include "core/match/security.hpp"
#include "core/nn/model.hpp"

namespace samepulse::guard {

/// The model's settings, in units of summed log-likelihood ratio. `eval guard --calibrate` fits
/// `lock` and `regain`.
struct Thresholds {
  static constexpr std::string_view kLockName = "threshold.lock";
  static constexpr std::string_view kRegainName = "threshold.regain";
  static constexpr std::string_view kAllowanceName = "threshold.allowance";
  static constexpr double kLowest = 1;
  static constexpr double kHighest = 1000;
  /// An owner must be able to reach it within the deadline after a hole.
  static constexpr double kHighestRegain = 20;

  /// Evidence against the wearer that locks.
  double lock = 0;
  /// Evidence for them that ends the doubt after a hole.
  double regain = 0;
  /// Counted for the wearer on each clear window: changes of posture are far more common than
  /// changes of wearer.
  double allowance = 0;

  /// Throws `std::invalid_argument` for values that would switch the guard off.
  static Thresholds of(const nn::Model& model,
                       match::Security security = match::Security::standard);
};

/// Sums the scorer's evidence over time. The rules:
///  - Evidence against the wearer gathers in a CUSUM (Page, 1954), and no window counts for more
///    than a cap.
///  - Recognition takes recent evidence for the wearer, and little against.
///  - After a hole it takes fresh evidence, with a penalty in place of the allowance.
class Evidence {
 public:
  explicit Evidence(Thresholds thresholds) : thresholds_(thresholds) {}

  Finding add(double log_ratio, double quality, double usual_quality);
  /// A window too poor to judge.
  void pass();
  void hole();
  void lower_to(double share_of_lock);
  void reset() { *this = Evidence(thresholds_); }

  /// Whether next to nothing speaks against the wearer.
  [[nodiscard]] bool sure() const;
  [[nodiscard]] double share_of_lock() const { return against_ / thresholds_.lock; }

 private:
  Thresholds thresholds_;
  double against_ = 0;
  double support_ = 0;
  bool after_hole_ = false;
};

}  // namespace samepulse::guard
