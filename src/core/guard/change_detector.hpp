#pragma once

#include <optional>

#include "core/guard/detector.hpp"
#include "core/guard/scorer.hpp"
#include "core/guard/thresholds.hpp"
#include "core/guard/timeline.hpp"

namespace samepulse::guard {

/// A change-point test. For several moments of the session it asks: is all since then unlike all
/// before? The answer is a log-likelihood ratio of a stranger to the wearer. The rules:
///  - The likeliest change point is asked again with every window, and locks when its odds
///    pass `Thresholds::lock`.
///  - The last recognition is always a change point, so what came since vouches for nobody.
///  - Recognition takes little evidence at every change point, and less from poor signal.
///  - After a dropout or a take-off it takes evidence for the wearer, from the signal since.
/// The model must outlive it.
class ChangeDetector final : public Detector {
 public:
  ChangeDetector(const nn::Model& model, Thresholds thresholds);

  [[nodiscard]] double suspicion() const override;
  [[nodiscard]] double score() const override { return score_; }
  [[nodiscard]] bool checks_its_enrolment() const override { return true; }
  Finding enrol(const Window& window) override;
  Finding verify(const Window& window) override;
  void interrupt(Break cause) override;
  void confirm(double most_suspicion) override;
  void forget() override;

 private:
  struct Tested {
    ChangePoint point;
    double log_ratio = NAN;
    /// The log ratio, with what is known beside the pulse's shape.
    double against = -HUGE_VAL;
    double reference_quality = 0;
    double windows = 0;
  };
  /// A dropout or take-off since which nobody has been recognised.
  struct Open {
    Break cause;
    ChangePoint point;
  };

  void find_likeliest(const Tested& latest, const Tested& since);
  ChangePoint next_in_turn();
  Tested test(ChangePoint point);
  [[nodiscard]] bool recognises(const Tested& since, const Window& window) const;

  Scorer scorer_;
  Thresholds thresholds_;
  Timeline timeline_;
  /// Counts windows, and those that a break stands for.
  std::int64_t now_ = 0;
  std::size_t turn_ = 0;
  Tested likeliest_;
  std::int64_t recognised_ = 0;
  std::optional<Open> open_;
  /// The gravest break since the last window.
  std::optional<Break> told_;
  /// Another witness has explained this much of the evidence for changes before that window.
  double explained_ = 0;
  std::int64_t explained_before_ = 0;
  double score_ = NAN;
};

}  // namespace samepulse::guard
