#pragma once

#include "core/guard/detector.hpp"
#include "core/guard/evidence.hpp"
#include "core/guard/scorer.hpp"
#include "core/guard/template.hpp"
#include "core/signal/history.hpp"

namespace samepulse::guard {

/// For model files whose scorer weighs single windows. It scores each against a template, and sums
/// the scores. The model must outlive it.
class CusumDetector final : public Detector {
 public:
  CusumDetector(const nn::Model& model, Thresholds thresholds);

  [[nodiscard]] double suspicion() const override { return evidence_.share_of_lock(); }
  [[nodiscard]] double score() const override { return score_; }
  [[nodiscard]] bool checks_its_enrolment() const override { return false; }
  Finding enrol(const Window& window) override;
  Finding verify(const Window& window) override;
  void distrust_latest() override { unlearned_ = seen_.count(); }
  void interrupt(Break cause) override;
  void confirm(double most_suspicion) override;
  void forget() override;

 private:
  struct Seen {
    Window window;
    float closeness = 0;
    bool worth_learning = false;
  };

  void learn_cleared();

  Scorer scorer_;
  Template template_;
  Evidence evidence_;
  signal::History<Seen> seen_;
  /// Positions in `seen_`: the first of this stretch, and the first that may still be learned.
  std::int64_t stretch_start_ = 0;
  std::int64_t unlearned_ = 0;
  double score_ = NAN;
};

}  // namespace samepulse::guard
