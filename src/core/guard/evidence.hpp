#pragma once

#include "core/guard/recogniser.hpp"
#include "core/guard/thresholds.hpp"

namespace samepulse::guard {

/// Sums the scorer's evidence over time, and its thresholds are in those units. The rules:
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
  /// Another witness has recognised the wearer.
  void confirm(double most_share_of_lock);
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
